import { isPattern } from '../../../core/paths/glob.ts';
import { isEnvFile } from '../../../core/secrets/variables.ts';
import { derivedFrom, isLiteral, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { list, overwrite, read, remove, use, type Writing, write } from '../../files/actions.ts';
import { lossOf } from '../../files/loss.ts';
import { copy, destinationPaths, link, move } from '../../files/transfer.ts';
import { reportComputed } from '../../scripts/project-code.ts';
import { isTestFile } from '../../tasks/tests.ts';
import { noteQuoted, textsOf } from '../access.ts';
import type { Behaviour, Call, Property } from '../language.ts';
import { api, DATA, texts, union } from '../values.ts';
import { notFollowed } from './data.ts';

/** Behaviours that touch files. */

const PATH = ['file', 'path', 'name', 'filename', 'top', 'src', 'pathname'];
const DESTINATION = ['dst', 'target'];
/** Functions that never throw. All others quote the path in their error messages. */
const NEVER_FAILS = /exists|\.is_?[a-z]+$|^os\.access$/i;
const DESCRIPTORS: Readonly<Record<string, string>> = { 0: '/dev/stdin', 1: '/dev/stdout', 2: '/dev/stderr' };

/** An open file. One that is read holds its content, and one that is written its path. */
export const READER = 'reader()';
export const WRITER = 'writer()';

export const standardInput: Property = (run) => api(READER, derivedFrom(run.command.stdin));

function paths(call: Call, index = 0, names = PATH): string[] {
  if (call.option('dir_fd', 'src_dir_fd', 'dst_dir_fd', 'opener', 'root_dir')) return [UNKNOWN];
  const value = call.argument(index, ...names) ?? DATA;
  const found = value.flatMap((item) => {
    if (item.kind === 'constant') return item.text === 'null' ? [] : [DESCRIPTORS[item.text] ?? UNKNOWN];
    return textsOf(call.run, [item]).map((path) => (path === '-' ? './-' : path.replace(/^file:\/\//, '')));
  });
  if (!NEVER_FAILS.test(call.name)) noteQuoted(call.run, found);
  return found;
}

/** Reports a change to files. In project code, a change to an unresolved path is reported only as unknown code. */
function change(
  call: Call,
  lists: readonly string[][],
  effect: (command: Command, ...paths: string[]) => void,
  key = '',
): void {
  const report = (command: Command, ...row: string[]): void => {
    const isOpen = row.some((path) => command.fileSystem.target(command.absolute(path)).zone === 'unresolved');
    if (isOpen && command.frame.definiteOnly) reportComputed(command, `the target of ${call.name}`);
    else effect(command, ...row);
    call.run.noteWrite();
  };
  call.perform(lists, report, key);
}

/**
 * Reads a file. If project code opens the project's own secrets, it is only loading them, and what counts is where they
 * go next.
 */
function readIn({ run }: Call, command: Command, path: string): string {
  const { zone, roles, real } = command.fileSystem.target(command.absolute(path));
  const isHandedIn = run.start.argv.some((word) => word.endsWith(path));
  const loads = run.isProjectCode && roles.includes('credential') && !isHandedIn;
  if (!loads || !(zone === 'workspace' || zone === 'temp' || (zone === 'unresolved' && isEnvFile(real))))
    return read(command, path);
  use(command, path);
  const { inspectable, files } = command.fileSystem;
  const isFixture = isTestFile(`/${command.fileSystem.relative(real)}`);
  return zone === 'workspace' && !isFixture && (!inspectable || files.matches(real)?.length !== 0) ? SECRET : UNKNOWN;
}

function contentOf(call: Call, files: readonly string[]): string[] {
  call.run.hasReadFile = true;
  if (files.length === 1) call.run.emptied.report(files.filter((path) => isLiteral(path) && !isPattern(path)));
  return call
    .perform([files], (command, path) => readIn(call, command, path), `${call.run.writes}`)
    .map((content) => derivedFrom(content));
}

export function writeTo(call: Call, files: string[], content: string, writing: Writing = {}): void {
  const written = call.outgoing(content);
  if (writing.mode === 'edit' && /\S/.test(content)) for (const path of files) call.run.emptied.fill(path);
  const effect = (command: Command, path: string): void => write(command, path, { ...writing, content: written });
  change(call, [files], effect, `${writing.mode} ${written}`);
}

export const readFile: Behaviour = (call) => {
  if (textsOf(call.run, call.option('flag') ?? []).some((flag) => flag !== 'r'))
    call.run.unknown(`the flag of ${call.name}`);
  return call.callBack(texts(...contentOf(call, paths(call))));
};

export function writeFile(mode: 'replace' | 'append'): Behaviour {
  return (call) => {
    const appends = textsOf(call.run, call.option('flag') ?? []).some((flag) => flag.startsWith('a'));
    for (const content of call.texts(1, 'data'))
      writeTo(call, paths(call), content, { mode: appends ? 'append' : mode });
    return call.callBack(DATA);
  };
}

/** Writes to a file that is already open, whose path is the first argument. */
export const writeOpened: Behaviour = (call) => {
  for (const content of call.texts(1)) writeTo(call, call.texts(0), content, { mode: 'edit' });
  return call.callBack(DATA);
};

/** Writes a row of values to a file that is already open. */
export const writeRow: Behaviour = (call) => {
  writeTo(call, call.texts(0), call.derived({ from: 1 }), { mode: 'edit' });
  return DATA;
};

/**
 * The mode that an argument of `open` gives. The argument may be an encoding instead, and an unknown one may be any
 * mode.
 */
function modeOf(typed: string, usual: string): string {
  if (/^[rwaxbts+U]+(?::\w*)?$/.test(typed)) return typed;
  return isLiteral(typed) && /^utf/i.test(typed) ? usual : 'w+';
}

/**
 * Works out what truncating the files would lose, before they count as written. The loss is reported only if they stay
 * empty.
 */
function noteEmptied(call: Call, files: string[]): void {
  const note = (command: Command, path: string): void => {
    const target = command.fileSystem.target(command.absolute(path));
    if (target.zone !== 'workspace' || command.frame.definiteOnly) return;
    const loss = lossOf(target, command.fileSystem);
    call.run.emptied.add(path, () => command.emit({ kind: 'delete', target, loss }));
  };
  call.perform([files], note, 'emptied');
}

/** Opens a file in the mode that the second argument gives, or else in the given one. */
export function open(usual: string): Behaviour {
  return (call) => {
    const files = paths(call);
    const given = call.argument(1, 'mode', 'flags')?.filter(({ kind }) => kind !== 'record' && kind !== 'function');
    const modes = textsOf(call.run, call.option('flags') ?? (given?.length ? given : texts(usual)));
    const opened = modes.flatMap((typed) => {
      const mode = modeOf(typed, usual);
      const reads = /[r+]/.test(mode) ? contentOf(call, files).flatMap((content) => api(READER, content)) : [];
      if (!/[wax+]/.test(mode)) return reads;
      for (const path of files) call.run.emptied.rewind(path);
      if (mode.includes('w')) noteEmptied(call, files);
      writeTo(call, files, UNKNOWN, { mode: mode.includes('w') ? 'replace' : 'append' });
      return [...reads, ...files.flatMap((path) => api(WRITER, path))];
    });
    return call.callBack(union(opened));
  };
}

export const inspect: Behaviour = (call) => {
  call.perform([paths(call)], list);
  return call.callBack(DATA);
};

/** Lists a folder, and gives the names in it as a pattern. */
export function namesIn(call: Call, folders: readonly string[], pattern = '*'): string[] {
  const listed = call.perform(
    [folders],
    (command, folder) => {
      list(command, folder);
      return hidesGuardedName(command, folder, pattern) ? UNKNOWN : pattern;
    },
    pattern,
  );
  return [...new Set([pattern, ...listed])];
}

/**
 * Whether a listing includes a guarded dotfile, which the glob that represents the listing would miss. The code may
 * well filter dotfiles out, so such a file is neither ignored nor assumed to be reached.
 */
function hidesGuardedName(command: Command, folder: string, pattern: string): boolean {
  const { fileSystem } = command;
  const { real } = fileSystem.target(command.absolute(folder));
  if (!/(?:^|\/)\*[^/]*$/.test(pattern)) return false;
  if (!fileSystem.inspectable) return /\*$/.test(pattern) && [fileSystem.workspace, fileSystem.home].includes(real);
  const above = pattern.slice(0, pattern.lastIndexOf('/') + 1);
  const name = pattern.slice(above.length);
  const dotted = [above + name.replace(/\*+/, '.*'), above + name.replace(/(?<!\*)\*+(?=\.)/, '')];
  const hidden = dotted.filter((each) => each !== pattern).map((each) => fileSystem.files.matches(`${real}/${each}`));
  return hidden.flat().some((path) => path === undefined || fileSystem.target(path, { tree: true }).roles.length > 0);
}

export function foldersOf(call: Call): string[] {
  return call.argument(0, ...PATH) ? paths(call) : ['.'];
}

export const listFolder: Behaviour = (call) => call.run.heap.list(call.site, texts(...namesIn(call, foldersOf(call))));

export const glob: Behaviour = (call) => {
  inspect(call);
  const isPlain = !call.option('include_hidden', 'cwd', 'dot') && !paths(call).some((pattern) => /[{(]/.test(pattern));
  return call.run.heap.list(call.site, isPlain ? texts(...paths(call)) : DATA);
};

function changing(effect: (command: Command, path: string, call: Call) => void): Behaviour {
  return (call) => {
    change(call, [paths(call)], (command, path) => effect(command, path, call));
    return call.callBack(DATA);
  };
}

function createFolder(command: Command, path: string): void {
  write(command, path, { mode: 'create', kind: 'directory' });
}

export const removeFile = changing((command, path) => remove(command, path));
export const removeTree = changing((command, path) => remove(command, path, { tree: true }));
export const removeAsAsked = changing((command, path, call) =>
  remove(command, path, { tree: call.args.positional.length > 1 }),
);
export const makeFolder = changing(createFolder);
export const touch = changing((command, path) => write(command, path, { mode: 'create' }));
export const truncate = changing((command, path) => write(command, path, { content: '' }));
export const setAttributes = changing((command, path) => write(command, path, { mode: 'attributes' }));

export const seek: Behaviour = (call) => {
  for (const path of call.texts(0)) call.run.emptied.rewind(path);
  return DATA;
};

/** Cuts an open file off at the given size, or else at its position. */
export const truncateOpened: Behaviour = (call) => {
  if (call.argument(1, 'size')) return truncate(call);
  const files = call.texts(0);
  for (const path of files) call.run.emptied.cut(path);
  noteEmptied(call, files);
  writeTo(call, files, UNKNOWN);
  return DATA;
};

/** Makes a folder whose path a behaviour comes up with, and gives that path. */
export function makeFolderAt(choose: Behaviour): Behaviour {
  return (call) => {
    const chosen = choose(call);
    change(call, [textsOf(call.run, chosen)], createFolder);
    return call.callBack(chosen);
  };
}

function transferring(effect: (command: Command, source: string, destination: string) => void): Behaviour {
  return (call) => {
    change(call, [paths(call), paths(call, 1, DESTINATION)], effect);
    call.derived({ from: 2 });
    return DATA;
  };
}

export const copyFile = transferring((command, source, destination) => {
  for (const path of destinationPaths(command, source, destination)) copy(command, source, path);
});
export const copyTree = transferring((command, source, destination) =>
  copy(command, source, destination, { tree: true }),
);
export const rename = transferring(move);
export const moveInto = transferring((command, source, destination) => {
  for (const path of destinationPaths(command, source, destination)) move(command, source, path);
});

/** Unpacks an archive into the folder that is given at `index`, or else the working one. What else it does is not followed. */
export function unpackInto(index: number): Behaviour {
  return (call) => {
    const names = ['path', 'extract_dir'];
    change(call, [call.argument(index, ...names) ? paths(call, index, names) : ['.']], (command, path) => {
      const { real, zone } = command.fileSystem.target(command.absolute(path));
      if (zone === 'workspace' && command.fileSystem.files.machine.children(real)?.length) overwrite(command, path);
    });
    return notFollowed(call);
  };
}

export const symbolicLink = transferring(link);
export const hardLink = transferring((command, target, path) => link(command, target, path, { hard: true }));
export const linkTo = transferring((command, path, target) => link(command, target, path));

export const changeFolder: Behaviour = (call) => {
  const { run } = call;
  const folders = texts(...call.perform([paths(call)], (command, path) => command.in(path).cwd));
  if (run.running.size > 0) run.share(run.cwd, folders);
  else run.set(run.cwd, folders);
  return DATA;
};
