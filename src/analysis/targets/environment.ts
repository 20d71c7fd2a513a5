import { posix } from 'node:path';
import { subjectOf } from '../../core/call.ts';
import type { EffectOf, Invocation, NamedTarget } from '../../core/effect.ts';
import { isResolved, UNKNOWN } from '../../core/text/holes.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import type { Activity } from './activity.ts';
import { hostName, isAddress, namesInAddress } from './addresses.ts';
import { type Destination, flagValue, named, settingsIn } from './destination.ts';
import { STAGE_VARIABLES } from './stage.ts';
import { lineageOf } from './started.ts';

/** The database and the stage that variables select for a command, be they the call's own or those of an env file. */

/** Those that tools and applications connect with. A spare one such as `PROD_DATABASE_URL` is not among them. */
const DATABASE_VARIABLE =
  /^(?:TEST_|SPRING_|SQLALCHEMY_|FLYWAY_|GOOSE_)?(?:(?:DATABASE|DATASOURCE|DB|DIRECT|POSTGRES(?:QL)?|PG|MYSQL|MONGO(?:DB)?|REDIS|SUPABASE)_?(?:UR[LI]|DSN|HOST|NAME|DATABASE|DB)|DBSTRING)$|^ConnectionStrings__\w+$/;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(\S*))/gm;
const REFERENCE = /\$\{?(\w+)\}?/g;
/** They put what they read into the shell's variables, or into the file that a tool will load. */
const LOADS_FOR_LATER = /^(?:\.|source|cp|ln|cat|e?grep|sed|awk|xargs|export|eval)$/;

/** The env files that a tool loads unasked, the one that wins first. `MODE` is its stage. */
const OWN_FILES: readonly (readonly [tool: RegExp, files: string])[] = [
  [/^(?:bunx?|next|console)$/, '.env.MODE.local .env.local .env.MODE .env'],
  [/^(?:rails|rake|rspec)$/, '.env.MODE.local .env.local .env.MODE .env'],
  [/^(?:artisan|phpunit|pest)$/, '.env.MODE .env'],
  [/^prisma$/, '.env prisma/.env'],
  [/^flask$/, '.env .flaskenv'],
  [/^(?:drizzle-kit|dbmate|diesel|sqlx|goose|pipenv|foreman|honcho)$/, '.env'],
];

/** The env files whose variables reach a command, among those that the call has read before, the one that wins first. */
export function loadedFiles(invocation: Invocation, reads: readonly EffectOf<'read'>[]): string[] {
  const lineage = lineageOf(invocation);
  const reaching = reads
    .filter((read) => !isUnasked(read))
    .filter(({ access, invocation: reader }) =>
      access === 'use' ? lineage.includes(reader) || LOADS_FOR_LATER.test(reader.program) : reader.program === 'cp',
    );
  // A later command overrides an earlier one, but a loader that is given several files lets the first win.
  const readers = [...new Set(reaching.map((read) => read.invocation))].reverse();
  return readers.flatMap((reader) => reaching.flatMap((read) => (read.invocation === reader ? read.target.path : [])));
}

/** Such a file takes its place in `OWN_FILES`, where others may win over it. */
function isUnasked({ target, invocation: { program, args } }: EffectOf<'read'>): boolean {
  const name = posix.basename(target.path);
  return filesOfTool(posix.basename(program)).includes(name) && !args.some((word) => word.endsWith(name));
}

function filesOfTool(tool: string): readonly string[] {
  return splitWords(OWN_FILES.find(([tools]) => tools.test(tool))?.[1]);
}

/** The stage that a file such as `.env.production` is named for. */
export function stageOfFile(path: string): string {
  return posix.basename(path).replace(/^\.env[._-]?|\.env$|\.local$/g, '');
}

/** What the variables that the call sets point at. */
export function inVariables(command: Command): Destination[] {
  return [...command.frame.env].flatMap(([name, value]) => {
    if (!DATABASE_VARIABLE.test(name)) return [];
    const source = new RegExp(`\\b${name}=["']?\\$\\{?(\\w+)`).exec(subjectOf(command.analysis.call))?.[1];
    const names = [...namesIn(name, value), ...(source && !isResolved(value) ? named('database', source).names : [])];
    return { names, label: `the database in ${name}` };
  });
}

/** What env files add to that. The call's own variables win, and then the first file that sets one. */
export function inFiles(command: Command, activity: Activity, loaded: readonly string[]): Destination[] {
  const values = new Map<string, { value: string; path: string }>();
  for (const path of [...loaded, ...ownFiles(command, activity)])
    for (const text of settingsIn(command, path))
      for (const [name, value] of variablesIn(text))
        if (!values.has(name) && !isResolved(command.frame.env.get(name) ?? UNKNOWN)) values.set(name, { value, path });
  const expanded = (value: string): string =>
    value.replace(REFERENCE, (_, name: string) => values.get(name)?.value ?? command.frame.env.get(name) ?? '');
  return [...values].flatMap(([name, { value, path }]) => {
    const where = `${name} of ${posix.basename(path)}`;
    if (DATABASE_VARIABLE.test(name))
      return { names: namesIn(name, expanded(value)), label: `the database in ${where}` };
    // A test runner sets its own stage.
    const isStage = STAGE_VARIABLES.includes(name) && activity !== 'test';
    return isStage ? { ...named('environment', value), label: `the environment in ${where}` } : [];
  });
}

function ownFiles({ frame }: Command, activity: Activity): string[] {
  const stage = STAGE_VARIABLES.map((name) => frame.env.get(name)).find(Boolean);
  return lineageOf(frame.invocation).flatMap(({ program, args, cwd }) => {
    const tool = posix.basename(program);
    const files = filesOfTool(tool);
    if (files.length === 0 || args.some((word) => /^--(?:no-)?env-file/.test(word))) return [];
    const testing = /^(?:artisan|phpunit|pest)$/.test(tool) ? 'testing' : 'test';
    const mode = flagValue(args, '--env') ?? stage ?? (activity === 'test' ? testing : 'development');
    return files
      .filter((file) => !(file === '.env.local' && mode === 'test'))
      .map((file) => `${cwd}/${file.replace('MODE', mode)}`);
  });
}

function variablesIn(text: string): Map<string, string> {
  return new Map(Array.from(text.matchAll(ASSIGNMENT), ([, name = '', ...forms]) => [name, forms.join('')]));
}

function namesIn(variable: string, value: string): readonly NamedTarget[] {
  if (isAddress(value)) return namesInAddress(value);
  if (/\/|\.(?:db|sqlite3?)$/.test(value)) return [];
  return (variable.endsWith('HOST') ? named('host', hostName(value)) : named('database', value)).names;
}
