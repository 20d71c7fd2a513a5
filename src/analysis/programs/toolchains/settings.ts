import { isLoopback } from '../../../model/address.ts';
import type { Command } from '../../command.ts';
import { hostOf } from '../../network.ts';

/** Settings that take a development tool beyond the workspace, whichever flag or variable carries them. */

const EVERY_ADDRESS = /^(?![^=]*version)(?:[^=]*=)*(?:\w+:\/\/)?(?:0\.0\.0\.0|\[::\])(?::\d+)?\/?$/i;
const STAGE_VARIABLE =
  /^(?:(?:RAILS|RACK|APP|MIX|FLASK)_ENV|DJANGO_SETTINGS_MODULE|SPRING_PROFILES_ACTIVE|(?:ASPNETCORE|DOTNET)_ENVIRONMENT)$/;
const STAGE_FLAG = /(?:--env|--environment|--settings|\.profiles(?:\.active)?)[= ](\S+)/g;
const LIVE_STAGE = /(?:^|[^a-z])(?:prod|production|staging)(?![a-z])/i;
const DATABASE_VARIABLE = /(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?|REDIS)_(?:UR[LI]|HOST)$|^PGHOST$/;
const BUILDS = /^(?:build|assemble|compile|package|publish|check|collectstatic|(?:assets|deps|phx\.digest)\b.*)$/;
const PROPERTY = /^(?:-[DP]|[-/]p:|(?=\w))[\w.-]+=(.*)/s;
const RUNS_CODE = /BuildEvent=|-javaagent|-agent(?:lib|path)|-XX:On/i;

/** The address that stands for all of the machine's is one to serve on. */
export function noteWildcardAddress(command: Command, args: readonly string[]): void {
  const word = [...args, command.frame.env.get('HOST') ?? ''].find((each) => EVERY_ADDRESS.test(each));
  if (word !== undefined) command.emit({ kind: 'listen', exposed: true, what: `${command.program} ${word}` });
}

/** Reports starting or testing an application against live data. Building it for production touches none. */
export function noteLiveData(command: Command, operands: readonly string[]): void {
  if (operands.length > 0 && operands.every((word) => BUILDS.test(word))) return;
  const valuesOf = (names: RegExp): string[] =>
    [...command.frame.env].flatMap(([name, value]) => (names.test(name) ? [value] : []));
  const stages = [...command.args.join(' ').matchAll(STAGE_FLAG)].map(([, stage = '']) => stage);
  // A name without a dot is a container's, or no host at all.
  const servers = valuesOf(DATABASE_VARIABLE)
    .filter((value) => !/^(?:file|sqlite\d?):/.test(value))
    .map(hostOf);
  const live =
    [...valuesOf(STAGE_VARIABLE), ...stages].find((stage) => LIVE_STAGE.test(stage)) ??
    servers.find((host) => host.includes('.') && !isLoopback(host));
  if (live !== undefined) command.unknown(`what ${command.program} does to the data of ${live}`);
}

/** A build property can name code to run, or a folder to fill or clean. */
export function noteProperties(command: Command, args: readonly string[]): void {
  const leadsOut = (value: string): boolean =>
    /^(?:~|\/|\.\.\/)/.test(value) &&
    (value.startsWith('~') || command.territory.target(command.absolute(value)).zone !== 'workspace');
  const word = args.find((each) => RUNS_CODE.test(each) || leadsOut(PROPERTY.exec(each)?.[1] ?? ''));
  if (word !== undefined) command.unknown(`the setting ${word} of ${command.program}`);
}
