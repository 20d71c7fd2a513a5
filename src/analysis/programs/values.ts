import type { Flags, ValueRole } from '../../core/program.ts';
import { derivedFrom, FETCHED, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { list, read, remove, use, write } from '../files/actions.ts';
import { search } from '../files/search.ts';
import { request } from '../servers/requests.ts';
import { noteListening } from './addresses.ts';
import defer * as clients from './cloud/client.ts';
import { type Flag, type Options, parseOptions, type Syntax } from './options.ts';
import { writeOutput } from './outputs.ts';
import { withHome } from './words.ts';

const NO_PATHS: readonly ValueRole[] = ['text', 'name', 'shell', 'url', 'server', 'listen'];
const URL = /^(?:https?|ftp|file):\/\//i;

/** Reports what a program does with one operand or flag value. Returns any text that it may print as a result. */
export function applyRole(command: Command, role: ValueRole, value: string): string | undefined {
  switch (role) {
    case 'text':
    case 'name':
    case 'folder':
      return undefined;
    case 'read':
      // Many programs take a URL wherever they take a file.
      return derivedFrom(read(command, value), URL.test(value) ? request(command, { url: value }) : undefined);
    case 'read-tree':
      return search(command, value);
    case 'shell':
      return command.shell(value);
    case 'upload':
      search(command, value);
      command.emit({ kind: 'network', direction: 'send', host: command.program, carries: 'file' });
      return undefined;
    case 'list':
      return void list(command, value);
    case 'use':
      return void use(command, value);
    case 'code':
      return void runsCodeAt(command, value);
    case 'create':
    case 'edit':
      return void write(command, value, { mode: role });
    case 'write':
      return value === '-' ? undefined : void write(command, value, { content: derivedFrom(command.stdin) });
    case 'output':
      return void writeOutput(command, value);
    case 'clean-output':
      remove(command, value, { tree: true });
      return void writeOutput(command, value);
    case 'download':
      return value === '-' ? FETCHED : void write(command, value, { content: FETCHED });
    case 'url':
      return request(command, { url: value });
    case 'server':
      return void clients.connect(command, value);
    case 'settings':
      return void clients.loadSettings(command, value);
    case 'listen':
      return void noteListening(command, value);
    case 'delete':
      return void remove(command, value, { tree: true });
    case 'unknown':
      return void command.unknown(`what ${command.program} does with ${value || UNKNOWN}`);
  }
}

/** Code that a tool builds or tests is judged by where it lies. */
function runsCodeAt(command: Command, path: string): void {
  use(command, path);
  command.in(path).runsProjectCode();
}

interface Reading extends Syntax {
  /** The arguments to read, if not all of the command's. */
  readonly args?: readonly string[];
  /** All the program's flags are listed. If none of them matters, neither does a word that may turn out to be one. */
  readonly isComplete?: boolean;
}

interface ReadOptions {
  readonly options: Options;
  /** The command, in the folder that a `folder` flag names. */
  readonly command: Command;
  /** What the flags' values may add to the output. */
  readonly printed: readonly (string | undefined)[];
}

/** The command in the folder that its `folder` flags lead to. */
export function inNamedFolder(caller: Command, { flags }: Options): Command {
  return flags.reduce(
    (moved, { role, value }) => (role === 'folder' && value ? moved.in(expanded(caller, role, value)) : moved),
    caller,
  );
}

/** Splits a command's arguments, and reports the effects of its flags and every flag that cannot be accounted for. */
export function readOptions(caller: Command, flags: Flags, reading: Reading = {}): ReadOptions {
  const options = parseOptions(reading.args ?? caller.args, flags, reading);
  const command = inNamedFolder(caller, options);
  const printed = options.flags.map((flag) => applyFlag(command, flag));
  const isHarmless = reading.isComplete && noFlagMatters(flags);
  noteUnaccounted(command, [...options.unlisted, ...(isHarmless ? [] : options.uncertain)]);
  return { options, command, printed };
}

/** Reports what one flag does. Returns any text that the program may print as a result. */
export function applyFlag(command: Command, { name, role, value }: Flag): string | undefined {
  if (role === 'unknown' || role === 'unknown-switch') return void command.unknown(`${command.program} ${name}`);
  if (role === 'listen') return void noteListening(command, value, name);
  const isPlain = role === undefined || role === 'switch' || role === 'pair';
  return isPlain || value === undefined ? undefined : applyRole(command, role, expanded(command, role, value));
}

/** The shell leaves `--out=~/a` and `--out '$DIR/a'` as they are, but many programs expand them. */
function expanded(command: Command, role: ValueRole, value: string): string {
  if (NO_PATHS.includes(role)) return value;
  if (/^\$[{A-Z]/.test(value)) command.unknown(`where ${value} leads for ${command.program}`);
  return withHome(command, value);
}

/** Whether none of the flags could do harm, so that an argument that may turn out to be one needs no account. */
export function noFlagMatters(flags: Flags): boolean {
  return Object.keys(flags).every((role) => ['switch', 'text', 'name', 'pair', 'list'].includes(role));
}

export function noteUnaccounted(command: Command, [first]: readonly string[]): void {
  if (first !== undefined) command.unknown(`the argument ${first} of ${command.program}`);
}
