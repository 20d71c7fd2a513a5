import { derivedFrom, isResolved, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { splitLine } from '../../windows/command-line.ts';
import { Bound, type Cmdlet, type CmdletContext, type Given } from './cmdlet.ts';
import { CHANGING } from './cmdlets/changing.ts';
import { filePath, withHome } from './cmdlets/drives.ts';
import { LOCATIONS } from './cmdlets/locations.ts';
import { OBJECTS } from './cmdlets/objects.ts';
import { READING } from './cmdlets/reading.ts';
import { SYSTEM } from './cmdlets/system.ts';
import { derived, isBlock, joined, lines, textOf, type Value } from './values.ts';

/** Calls of cmdlets and of native programs. */

const CMDLETS: ReadonlyMap<string, { readonly cmdlet: Cmdlet; readonly name: string }> = new Map(
  [...READING, ...CHANGING, ...LOCATIONS, ...OBJECTS, ...SYSTEM].flatMap((cmdlet) => {
    let name = '';
    return splitWords(cmdlet.names).map((spelling) => {
      // An alias stands for the name before it. `mkdir` is a function of its own.
      if (spelling.includes('-') || spelling === 'mkdir') name = spelling;
      return [spelling.toLowerCase(), { cmdlet, name }] as const;
    });
  }),
);

/** These are aliases on Windows only. */
const UNIX_PROGRAM = /^(?:ls|cat|cp|mv|rm|rmdir|mkdir|sort|tee|diff|kill|ps|sleep)$/;
const WEB_PARAMETER = /^(?:uri|outfile|infile|method|headers|body|useb\w*)$/i;
const SERVICE_VERB = /^(?:query\w*|qc|start|stop|create|delete|config)$/i;

/** The cmdlet that a name stands for. `curl` and `sc` are aliases in Windows PowerShell and programs since, so their arguments decide. */
export function findCmdlet(
  command: Command,
  typed: string,
  args: readonly Given[],
): { cmdlet: Cmdlet; name: string } | undefined {
  const name = typed.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, '');
  if (command.fileSystem.platform !== 'win32' && UNIX_PROGRAM.test(name)) return undefined;
  if (/^(?:curl|wget)$/.test(name) && !args.some((given) => WEB_PARAMETER.test(given.name ?? ''))) return undefined;
  if (name === 'sc' && SERVICE_VERB.test(joined(args[0]?.value ?? []))) return undefined;
  return CMDLETS.get(name);
}

export function runCmdlet(context: CmdletContext, cmdlet: Cmdlet, args: readonly Given[]): Value {
  const { command, state } = context;
  const recording = command.analysis.effects.record();
  const call = new Bound(context, cmdlet, args);
  const output = call.isOn('WhatIf') ? [] : (cmdlet.run(call) ?? []);
  for (const name of call.filledVariables()) state.set(command, name, derived(output, call.derived()));
  // Rules see a command through its effects, so even one that does nothing leaves one.
  if (recording.effects().length === 0) command.emit({ kind: 'inert' });
  return output;
}

/** The arguments as a native program gets them. */
export function wordsOf(args: readonly Given[]): string[] {
  return args.flatMap(({ name, value }) => {
    const texts = (value ?? []).map((item) => (isBlock(item) ? item.source : textOf(item)));
    if (name === undefined) return texts;
    return value ? `-${name}:${texts.join(',')}` : `-${name}`;
  });
}

function hidesFlag(word: string): boolean {
  const [, ...splitOff] = word.includes('"') ? splitLine(`"${word}"`) : [];
  return splitOff.some((part) => part.startsWith('-'));
}

export function runNative(command: Command, program: string, args: readonly Given[], input: Value | undefined): Value {
  // An unknown value may be an array, and so several arguments.
  const words = wordsOf(args).map((word) => (word.trim() === UNKNOWN ? WORDS : withHome(command, word)));
  const smuggling = words.find(hidesFlag);
  if (smuggling !== undefined)
    command.unknown(`the argument ${smuggling}, which Windows PowerShell splits at its quotes`);
  // A batch file's arguments are read by cmd, and only one with a blank in it is quoted.
  const chaining = /\.(?:bat|cmd)$/i.test(program) ? words.find((word) => /^(?=.*[&|<>])\S+$/.test(word)) : undefined;
  if (chaining !== undefined) command.unknown(`the argument ${chaining}, which cmd reads as syntax`, 'code');
  const stdin = input && `${joined(input, '\n')}\n`;
  const printed = command.with({ stdin }).run([filePath(command, program), ...words]);
  if (!isResolved(printed)) return lines([derivedFrom(printed)]);
  return printed.split(/\r?\n/).filter((line) => line !== '');
}
