import { posix } from 'node:path';
import type { Invocation } from '../../model/effect.ts';
import { isResolved } from '../../model/text.ts';
import { withAncestors } from '../artifacts/files.ts';
import type { Command } from '../command.ts';
import { noteOpaqueArguments } from '../programs/opaque.ts';
import { followFile } from '../script.ts';

/** What all task runners share: finding their file, following it, and judging a task that cannot be read. */

const GRAVE_WORD =
  /(?:^|[^a-z])(?:deploy|undeploy|publish|unpublish|release|ship|promote|rollback|rollout|push|upload|destroy|teardown|nuke|purge|wipe|drop|truncate|flush|reset|apply|provision|uninstall|prod|production|migrate|seed)(?![a-z])/;
/** As in `build:prod` and `test-deploy`, where the grave word only says what is built or tested. */
const MILD_START = /^(?:build|test|lint|check|typecheck|compile|validate|verify)[:_-](?!and\b)/;

/** Whether a name suggests more than building and testing, as `deploy`, `db:reset` and `publishToSonatype` do. */
export function soundsGrave(name: string): boolean {
  const plain = name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
  return !isResolved(name) || (GRAVE_WORD.test(plain) && !MILD_START.test(plain));
}

/** Reports a task whose steps cannot be read. It counts as project code, unless it or an argument sounds grave. */
export function runUnseenTask(command: Command, name: string, args: readonly string[] = []): void {
  const what = `${command.program} ${name}`.trim();
  command.runsProjectCode(what);
  noteOpaqueArguments(command, args);
  const [grave] = [name, ...args.filter((word) => /^-{0,2}[\w:=-]+$/.test(word))].filter(soundsGrave);
  if (grave !== undefined) command.unknown(`what ${what} does`, 'code');
}

/** The first of these files in the command's folder, whether it is on disk or the call may have put it there. */
export function fileIn(command: Command, names: readonly string[], folder = command.cwd): string | undefined {
  const { files } = command.territory;
  const paths = names.map((name) => posix.join(folder, name));
  const mayAppear = (path: string): boolean =>
    files.draftsAbove(files.realPath(path)).some(({ kind, built }) => kind !== 'directory' && !built);
  return paths.find((path) => files.entry(files.realPath(path))?.kind === 'file') ?? paths.find(mayAppear);
}

/** The same, looked for in the folders above too. */
export function nearestFile(command: Command, names: readonly string[]): string | undefined {
  for (const folder of withAncestors(command.cwd)) {
    const path = fileIn(command, names, folder);
    if (path !== undefined) return path;
  }
  return undefined;
}

/** Follows each text that a task file may hold. A task that starts itself again is followed once. */
export function followTaskFile(command: Command, path: string, follow: (text: string, task: Command) => void): void {
  if (isRepeated(command.frame.invocation)) {
    command.unknown(`what ${command.program} does when it starts itself again`, 'code');
    return;
  }
  followFile(command, path, (source, task) => {
    follow(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), task);
    return undefined;
  });
}

function isRepeated(invocation: Invocation): boolean {
  const keyOf = ({ program, cwd, args }: Invocation): string => [program, cwd, ...args].join('\0');
  for (let outer = invocation.parent; outer; outer = outer.parent) if (keyOf(outer) === keyOf(invocation)) return true;
  return false;
}

/** Words from the caller are not part of a committed file, so a step that takes some is tolerated no more than the caller. */
export function givenArguments(task: Command, caller: Command, args: readonly string[]): Command {
  return args.length === 0 || caller.frame.committed ? task : task.with({ committed: false });
}

/** Follows a line of shell with arguments added to its end. */
export function runWithArguments(task: Command, line: string, args: readonly string[]): void {
  if (args.length === 0 || /\$\{?[\d@*]/.test(line)) task.shell(line);
  if (args.length > 0) task.shell(`${line.trimEnd()} "$@"`, ['sh', ...args]);
}

export function withVariables(command: Command, variables: Iterable<readonly [string, string]>): Command {
  return command.with({ env: new Map([...command.frame.env, ...variables]) });
}

/** Parses a task file, and reports one that does not parse. */
export function parsed(task: Command, text: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch {
    task.with({ committed: false }).unknown(`${task.frame.file}, which does not parse`, 'code');
    return undefined;
  }
}
