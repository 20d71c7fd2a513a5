import { derivedFrom, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { list, write } from '../../files/actions.ts';
import { link } from '../../files/transfer.ts';
import { readFiles, removeFiles, renameFile, transferFiles, windowsPath } from '../../windows/files.ts';

/** The commands that cmd has built in and that leave its state alone. */

interface Line {
  readonly paths: readonly string[];
  /** In lower case, without the slash. */
  readonly switches: readonly string[];
}

// biome-ignore lint/suspicious/noConfusingVoidType: a command that prints nothing of note needs no return statement.
type Builtin = (command: Command, line: Line) => string | void;

/** A backslash escapes nothing here, commas and semicolons separate, and a slash starts a switch even without a blank. */
export function readLine(command: Command, rest: string): Line {
  const words = rest.match(/(?:"[^"]*"?|[^\s",;=])+/g) ?? [];
  const isSwitches = (word: string): boolean => /^(?:\/+-?[a-z?](?::?[\w-]{0,4}))+$/i.test(word);
  const glued = /(?<!\/[a-z])(?:\/[a-z])+$/i;
  const switches = words.flatMap((word) =>
    (isSwitches(word) ? word : (glued.exec(word)?.[0] ?? '')).toLowerCase().split('/').filter(Boolean),
  );
  const paths = words
    .filter((word) => !isSwitches(word))
    .flatMap((word) => (glued.test(word) ? [word, word.replace(glued, '')] : [word]))
    .map((word) => windowsPath(command, word.replaceAll('"', '')));
  return { paths, switches };
}

const del: Builtin = (command, { paths, switches }) => {
  for (const path of paths) {
    removeFiles(command, path);
    // With `/s`, the name is deleted in every folder below too.
    if (switches.includes('s')) removeFiles(command, path.replace(/[^/]*$/, '**/$&'));
  }
};

function transfer(how: 'copy' | 'move'): Builtin {
  return (command, { paths }) => {
    const sources = (paths.length > 1 ? paths.slice(0, -1) : paths).flatMap((path) => path.split('+')).filter(Boolean);
    const destination = (paths.length > 1 && paths.at(-1)) || '.';
    if (/^con$/i.test(destination)) return derivedFrom(...sources.map((source) => readFiles(command, source)));
    for (const source of sources) {
      if (/^nul$/i.test(source)) write(command, destination, { content: '' });
      else transferFiles(command, how, source, destination);
    }
    return '';
  };
}

const BY_NAMES: Readonly<Record<string, Builtin>> = {
  'del erase': del,
  'rd rmdir': (command, { paths }) => {
    for (const path of paths) removeFiles(command, path);
  },
  'md mkdir': (command, { paths }) => {
    for (const path of paths) write(command, path, { mode: 'create', kind: 'directory' });
  },
  copy: transfer('copy'),
  move: transfer('move'),
  'ren rename': (command, { paths: [path = UNKNOWN, name = UNKNOWN] }) => renameFile(command, path, name),
  mklink: (command, { paths: [path = UNKNOWN, target = UNKNOWN], switches }) =>
    link(command, target, path, { hard: switches.includes('h') }),
  type: (command, { paths }) => paths.map((path) => (/^nul$/i.test(path) ? '' : readFiles(command, path))).join(''),
  dir: (command, { paths }) => {
    for (const path of paths.length > 0 ? paths : ['.']) list(command, path);
    return UNKNOWN;
  },
  'cls ver vol title color pause exit goto setlocal endlocal shift': (command, { paths }) => {
    if (!paths.every(isResolved) && command.program === 'goto') command.unknown('the label of a goto', 'code');
    return '';
  },
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(BY_NAMES).flatMap(([names, builtin]) => names.split(' ').map((name) => [name, builtin] as const)),
);
