import { posix } from 'node:path';
import { isPattern } from '../../../core/paths/glob.ts';
import { derivedFrom, isLiteral, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { environmentValue } from '../../shells/environment.ts';
import { textsOf } from '../access.ts';
import type { Behaviour, Call, Run } from '../language.ts';
import { api, combinations, texts, type Value } from '../values.ts';

/** Behaviours that compute paths. */

/** Computes a path from the text of all the arguments. */
export function pathFrom(compute: (parts: string[], command: Command) => string): Behaviour {
  return ({ run, args }) => {
    const lists = [...args.positional, ...(args.more ? [texts(UNKNOWN)] : [])].map((part) => textsOf(run, part));
    const rows = combinations([textsOf(run, run.get(run.cwd)), ...lists]);
    return texts(...new Set(rows.map(([cwd = UNKNOWN, ...parts]) => compute(parts, run.command.in(cwd)))));
  };
}

/** The same behaviour, giving instances of a type in place of strings. */
export function typed(type: string, behaviour: Behaviour): Behaviour {
  return (call) => textsOf(call.run, behaviour(call)).flatMap((text) => api(type, text));
}

/** Drops `.` and `..` by the text alone, unless a hole or `**` leaves their meaning open. */
export function normalised(path: string): string {
  return isResolved(path) && !path.includes('**') ? posix.normalize(path) : path;
}

export function parentOf(path: string): string {
  // A hole may hold slashes, and `**` stands for any number of folders, or none.
  if (!isResolved(path.slice(path.lastIndexOf('/') + 1)) || path.endsWith('**')) return derivedFrom(path);
  return posix.dirname(path);
}

export function nameOf(path: string): string {
  const last = posix.basename(path);
  return isResolved(last) ? last : derivedFrom(path);
}

function homeOf(command: Command): string {
  return environmentValue(command, 'HOME');
}

export const home: Behaviour = ({ run }) => texts(run.environment.has('HOME') ? UNKNOWN : homeOf(run.command));

export const workingFolder: Behaviour = ({ run }) => run.get(run.cwd);

export const expandUser = pathFrom(([path = UNKNOWN], command) =>
  path.replace(/^~[^/]*/, (user) => (user === '~' ? homeOf(command) : UNKNOWN)),
);

export const expandVariables = pathFrom(([path = UNKNOWN], command) =>
  path.replace(/\$(\w+)|\$\{(\w+)\}|%(\w+)%/g, (_, ...names: string[]) =>
    environmentValue(command, names.slice(0, 3).join('')),
  ),
);

export const tempFolder: Behaviour = ({ run }) =>
  texts(run.environment.get('TMPDIR') ?? run.command.frame.env.get('TMPDIR') ?? '/tmp');

/** A unique number in place of the random part of a temp file's name. */
export function madeUp({ run, site }: Call): number {
  return run.heap.at(site, 'name', () => run.command.analysis.uniqueNumber());
}

/** The path of a new temp file or folder with a random name. */
export const tempPath: Behaviour = (call) => {
  const folders = textsOf(call.run, call.option('dir') ?? tempFolder(call));
  const affixes = textsOf(call.run, call.option('prefix', 'suffix') ?? []);
  const isPlain = call.args.positional.length === 0 && affixes.every((text) => isLiteral(text) && !text.includes('/'));
  return texts(...folders.map((folder) => (isPlain && !isPattern(folder) ? `${folder}/tmp.${madeUp(call)}` : UNKNOWN)));
};

/** The file of the module that is being evaluated. */
export function ownFile(run: Run): Value {
  return texts(run.scope.module.path ?? UNKNOWN);
}

/** The folder of that file, or the working folder for inline code. */
export function ownFolder({ scope: { module } }: Run): string {
  return module.path ? posix.dirname(module.path) : module.command.cwd;
}
