import { derivedFrom, FETCHED, isLiteral, isResolved, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { print as printSecrets } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { afterNumber } from '../bash/arithmetic.ts';
import { setVariable } from '../bash/assign.ts';
import { BUILTINS, DECLARATIONS } from '../bash/builtins.ts';
import type { DialectBuiltin } from '../bash/context.ts';
import { amended, type Context } from '../bash/context.ts';
import { repeat as repeatedly } from '../bash/flow.ts';
import { anywhere } from '../bash/folders.ts';
import { decodeEscapes } from '../bash/printing.ts';
import { anyElements, ends, merge, type Outcome, type State } from '../bash/state.ts';
import { withTracing } from '../bash/tracing.ts';
import { WHOLE_ENVIRONMENT } from '../environment.ts';
import { afterFolderChange } from './hooks.ts';
import { isHarmlessOption } from './options.ts';
import { isSpecial, withType } from './variables.ts';

/** The builtins that zsh alone has, and those that take other arguments there. Any other is a program that is not known. */

/** Runs Bash's builtin of that name. */
function inBash(
  command: Command,
  state: State,
  context: Context,
  name = command.program,
  args = command.args,
): Outcome[] {
  return (
    BUILTINS.get(name)?.(command.with({ invocation: { ...command.frame.invocation, args } }), state, context) ??
    ends(state)
  );
}

/** The leading flags of a builtin, as letters, and the words after them. A lone `-` ends them as `--` does. */
function splitFlags(args: readonly string[], flag = /^-[a-z]+$/i): [string, readonly string[]] {
  const count = args.findIndex((argument) => !flag.test(argument));
  const flags = count < 0 ? args : args.slice(0, count);
  return [flags.join('').replaceAll('-', ''), args.slice(flags.length + Number(args[flags.length] === '-'))];
}

function afterNumbers(texts: readonly string[], state: State, context: Context): State {
  const computed = texts.filter((text) => text !== TOKEN && !/^[\d.-]*$/.test(text));
  return computed.reduce((current, text) => afterNumber(text, current, context), state);
}

/** Octal needs a leading zero, and `\c` cuts the output off. */
function withEscapes(text: string): string {
  return text.replace(/\\(?:0[0-7]{0,3}|[xuU][\da-fA-F]*|.)/gs, (each) => {
    if (each === '\\c') return UNKNOWN;
    return /^\\[1-7]/.test(each) ? each : /^\\[xuU]$/.test(each) ? '\0' : decodeEscapes(each);
  });
}

const echo: DialectBuiltin = (command, state, context) => {
  const [flags, words] = splitFlags(command.args, /^-[neE]+$/);
  const text = flags.lastIndexOf('E') > flags.lastIndexOf('e') ? words.join(' ') : withEscapes(words.join(' '));
  context.output.write(flags.includes('n') ? text : `${text}\n`, command, context.certain);
  return ends(state);
};

const print: DialectBuiltin = (command, state, context) => {
  const [flags, rest] = splitFlags(command.args);
  const words = (rest[0] === '--' ? rest.slice(1) : rest).join(flags.includes('l') ? '\n' : ' ');
  const isPlain = /^[rnl]*$/.test(flags) && (flags.includes('r') || !words.includes('\\'));
  if (/[^rnl]/.test(flags)) command.unknown(`print -${flags}`);
  context.output.write(
    isPlain ? words + (flags.includes('n') ? '' : '\n') : derivedFrom(words),
    command,
    context.certain,
  );
  return ends(state);
};

/** The argument of a numeric directive is evaluated as arithmetic. */
const printf: DialectBuiltin = (command, state, context) => {
  const { args } = command;
  const start = args[0] === '-v' ? 2 : Number(args[0] === '--');
  const [format = '', ...values] = args.slice(start);
  const directives = format.replaceAll('%%', '').match(/%[-+ #\d.*$']*./gs) ?? [];
  const isInOrder = isLiteral(format) && !directives.some((directive) => /[*$]/.test(directive));
  const numbers = values.filter(
    (_, index) => !isInOrder || /[diouxXeEfgG]$/.test(directives[index % directives.length] ?? ''),
  );
  const given = isInOrder ? args : args.with(start, derivedFrom(format));
  return inBash(command, afterNumbers(numbers, state, context), context, 'printf', given);
};

function changingFolder(name: string): DialectBuiltin {
  return (command, state, context, run) => {
    const args = command.args.filter((argument) => !/^-[qs]+$/.test(argument));
    const [old, replacement] = args.filter((argument) => !/^-[LP-]$/.test(argument));
    // If the folder does not contain OLD, the error of `cd OLD NEW` prints it.
    if (replacement !== undefined) printSecrets(command, old ?? '');
    const edits = name === 'cd' && old !== undefined && replacement !== undefined && isLiteral(state.cwd + old);
    const given = edits ? [state.cwd.replace(old, () => replacement)] : args;
    const outcomes = /^[+-]\d+$/.test(old ?? '') ? anywhere(state) : inBash(command, state, context, name, given);
    return afterFolderChange(edits ? [...outcomes, ...ends(state, 'failed')] : outcomes, context, run);
  };
}

const declare: DialectBuiltin = (command, state, context) => {
  const { program, args } = command;
  const letters = args.flatMap((argument) => /^[+-](.*)/s.exec(argument)?.[1] ?? []).join('');
  const names = args.filter((argument) => !/^[+-]/.test(argument)).map((argument) => argument.replace(/=.*/s, ''));
  // In a function, `readonly` is local and `typeset -x` is global.
  const hasOtherScope =
    context.calling.length > 0 &&
    (program === 'readonly' || (letters.includes('x') && program !== 'local' && program !== 'export'));
  const isOdd =
    /[^aAgrxpf-]/.test(letters) ||
    (program === 'local' && /[gf]/.test(letters)) ||
    (program === 'export' && /[aAr]/.test(letters));
  if (isOdd || hasOtherScope || names.some(isSpecial))
    command.unknown(`what ${[program, ...args].join(' ')} does in zsh`);
  if (letters.includes('m')) context.output.write(WHOLE_ENVIRONMENT, command, false);
  const typed = letters.includes('A')
    ? names.reduce((current, name) => withType(current, name, 'association'), state)
    : state;
  return inBash(command, typed, context);
};

const declareNumber: DialectBuiltin = (command, state, context) => {
  command.unknown(`the variables that ${command.program} declares`);
  return ends(
    afterNumbers(
      command.args.filter((argument) => argument.includes('=')),
      state,
      context,
    ),
  );
};

const unset: DialectBuiltin = (command, state, context) => {
  if (command.args.some((argument) => /^-\w*[^fv-]/.test(argument) || isSpecial(argument.replace(/\[.*/s, ''))))
    command.unknown(`what unset ${command.args.join(' ')} does in zsh`);
  return inBash(command, state, context);
};

/** `unfunction f`, `unhash -f f` and `disable -f f`. */
const removeFunctions: DialectBuiltin = (command, state, context) => {
  const [flags, names] = splitFlags(command.args);
  command.unknown(`what ${command.program} removes`);
  return inBash(command, state, context, 'unset', flags.includes('m') ? ['-f', UNKNOWN] : names);
};

const set: DialectBuiltin = (command, state, context) => {
  const { args } = command;
  const [flag, name, ...elements] = args;
  if (name !== undefined && /^[+-]A$/.test(flag ?? '')) {
    command.unknown(`set ${flag}`);
    return ends(setVariable(state, context, name, flag === '-A' ? elements : anyElements(elements)));
  }
  const isOptionName = (index: number): boolean => /^[+-]\w*o$/.test(args[index - 1] ?? '');
  const end = args.findIndex((word, index) => word === '--' || !(/^[+-]/.test(word) || isOptionName(index)));
  const other = (end < 0 ? args : args.slice(0, end)).find((word, index) =>
    isOptionName(index) ? !isHarmlessOption(word) : !/^[+-](?:[aefmuvxCE]+o?|o)$/.test(word),
  );
  if (other !== undefined) command.unknown(`the option ${other} of zsh`);
  return inBash(command, state, context);
};

const setOptions: DialectBuiltin = (command, state, context) => {
  const { program, args } = command;
  if (program === 'emulate' || !args.every(isHarmlessOption)) command.unknown([program, ...args].join(' '));
  const code = program === 'emulate' && args.includes('-c') ? args.slice(args.indexOf('-c') + 1) : [];
  if (code.length > 0) return inBash(command, state, context, 'eval', code.slice(0, 1));
  const traced = withTracing(
    state,
    args.flatMap((name) => (program === 'unsetopt' ? ['+o', name] : name)),
  );
  return ends(args.some((name) => /err_?exit/i.test(name)) ? { ...traced, exitsOnError: false } : traced);
};

/** Of Bash's flags only `-r`, `-s` and `-d` mean the same. With another, the variables may be set or not. */
const read: DialectBuiltin = (command, state, context) => {
  const args = command.args.map((word) => word.replace(/^(\w+)\?.*/s, '$1'));
  const flags = args.filter((word) => word.startsWith('-')).join('');
  if (/^[rsd-]*$/.test(flags)) return inBash(command, state, context, 'read', args);
  if (/[eE]/.test(flags)) context.output.write(derivedFrom(command.stdin), command, false);
  const line = derivedFrom(command.stdin);
  const timed = afterNumbers(
    flags.includes('t') ? args.flatMap((word) => /^(?:-\w*t)?(\d.*)/s.exec(word)?.[1] ?? []) : [],
    state,
    context,
  );
  const names = [flags.includes('A') ? 'reply' : 'REPLY', ...args.filter((word) => /^[a-z_]\w*$/i.test(word))];
  const value = flags.includes('A') ? anyElements([line]) : line;
  return [
    ...ends(names.reduce((current, name) => setVariable(current, context, name, value), timed)),
    ...ends(state, 'failed'),
  ];
};

/** `shift` also takes the names of arrays. */
const withNumber: DialectBuiltin = (command, state, context) => {
  if (command.program === 'shift' && !command.args.every((word) => word === TOKEN || /^\d+$/.test(word)))
    command.unknown('what shift moves in zsh');
  return inBash(command, afterNumbers(command.args, state, context), context);
};

/** Outside a loop this is an error, and inside a function it reaches the caller's loop. */
const leaveLoop: DialectBuiltin = (command, state, context, run) => {
  if (!context.looping) context.failures.push(state);
  return withNumber(command, state, context, run);
};

const test: DialectBuiltin = (command, state, context) => {
  const descriptors = command.args.filter((word, index) => command.args[index - 1] === '-t' && word !== ']');
  return inBash(command, afterNumbers(descriptors, state, context), context);
};

const evaluate: DialectBuiltin = (command, state, context) =>
  inBash(command, state, context, 'eval', command.args.slice(Number(/^--?$/.test(command.args[0] ?? ''))));

/** A compiled file beside a script is run in its place. */
const source: DialectBuiltin = (command, state, context) => {
  const { files } = command.fileSystem;
  const compiled = `${command.args[0]}.zwc`;
  const real = isResolved(compiled) ? files.realPath(command.absolute(compiled)) : undefined;
  if (real && files.entry(real))
    reportUnseenCode(command, files.provenance(real) === 'downloaded' ? FETCHED : UNKNOWN, compiled);
  return inBash(command, state, context);
};

const trap: DialectBuiltin = (command, state, context) =>
  inBash(
    command,
    state,
    context,
    'trap',
    command.args.map((word) => word.replace(/^(?:SIG)?ZERR$/, 'ERR')),
  );

/** `dirs` with folders sets the stack. */
const dirs: DialectBuiltin = (command, state, context) => {
  if (command.args.some((word) => !/^-[lpv]+$/.test(word))) command.unknown('the stack that dirs sets');
  context.output.write(UNKNOWN, command, context.certain);
  return ends(state);
};

/** A builtin of Bash that is no command at all in zsh. */
const missing: DialectBuiltin = (_, state) => ends(state, 'failed');

function precommand(seesFunctions: boolean): DialectBuiltin {
  return (command, state, context, run) => {
    const [name, ...rest] = command.args[0] === '--' ? command.args.slice(1) : command.args;
    if (DECLARATIONS.includes(name ?? '')) command.unknown(`${command.program} ${name}`);
    return name === undefined ? ends(state) : run([name, ...rest], state, context, seesFunctions);
  };
}

/** The program that `exec` names may be a function or a builtin. */
const exec: DialectBuiltin = (command, state, context, run) => {
  const [name = ''] = command.args;
  if (state.functions.has(name) || BUILTINS.has(name) || ZSH_BUILTINS.has(name))
    return run(command.args, state, context, true);
  context.output.write(command.execute(['exec', ...command.args]), command, context.certain);
  return ends(state);
};

const repeat: DialectBuiltin = (command, state, context, run) => {
  const [count = '', first = '', ...rest] = command.args;
  // Bash's parser takes the brace that opens a body for a word.
  const argv = [first.replace(/^\{/, ''), ...rest].filter((word, index) => index > 0 || word !== '');
  const start = afterNumbers([count], state, context);
  if (argv.length === 0) return ends(start);
  return merge(
    repeatedly(start, amended(context, { certain: false }), (before, inner) => run(argv, before, inner, true)),
  );
};

/** `sched +5 COMMAND` runs it later. */
const sched: DialectBuiltin = (command, state, context) => {
  const [, code] = splitFlags(command.args.filter((word) => word !== '--'));
  command.unknown('when sched runs its command', 'code');
  inBash(command, state, amended(context, { certain: false }), 'eval', code.slice(1));
  return ends(state);
};

/** `zargs [FLAGS --] INPUTS -- COMMAND`. A flag that puts the inputs elsewhere is not followed. */
const zargs: DialectBuiltin = (command, state, context, run) => {
  const { args } = command;
  const start = args[0]?.startsWith('-') ? args.indexOf('--') + 1 : 0;
  const end = args.indexOf('--', start);
  command.unknown('the commands that zargs builds');
  const [inputs, argv] = end < 0 ? [args.slice(start), ['echo']] : [args.slice(start, end), args.slice(end + 1)];
  return run([...argv, ...inputs], state, amended(context, { certain: false }), true);
};

/** `zmv 'PATTERN' 'NAME'`: groups in the pattern stand for parts of the new name. */
const zmv: DialectBuiltin = (command, state, context, run) => {
  const [flags] = splitFlags(command.args);
  const [pattern = '', name = ''] = command.args.slice(-2);
  command.unknown(`the names that ${command.program} computes`);
  if (flags.includes('n') || command.args.length < 2) return ends(state);
  const program = flags.includes('C') ? 'cp' : flags.includes('L') ? 'ln' : command.program.slice(1);
  const paths = [
    pattern.replace(/\([^()]*\|[^()]*\)/g, '*').replace(/[()]/g, ''),
    name.replace(/\$\w+|\$\{.*?\}|\*/g, TOKEN),
  ];
  return run([program, '--', ...paths], state, amended(context, { certain: false }), false);
};

/** The file commands of the module `zsh/files`. */
const fileCommand: DialectBuiltin = ({ program, args }, state, context, run) =>
  run([program.slice('zf_'.length), ...args], state, context, false);

function each(names: string, builtin: DialectBuiltin): [string, DialectBuiltin][] {
  return names.split(' ').map((name) => [name, builtin]);
}

export const ZSH_BUILTINS: ReadonlyMap<string, DialectBuiltin> = new Map([
  ...Object.entries({ echo, print, printf, unset, set, read, trap, dirs, exec, repeat, sched, zargs, eval: evaluate }),
  ...each('cd chdir', changingFolder('cd')),
  ...each('pushd', changingFolder('pushd')),
  ...each('popd', changingFolder('popd')),
  ...each(DECLARATIONS.join(' '), declare),
  ...each('zmv zcp zln', zmv),
  ...each('integer float', declareNumber),
  ...each('unfunction unhash disable', removeFunctions),
  ...each('setopt unsetopt emulate', setOptions),
  ...each('shift exit return', withNumber),
  ...each('break continue', leaveLoop),
  ...each('test [', test),
  ...each('source .', source),
  ...each('mapfile readarray shopt', missing),
  ...each('noglob -', precommand(true)),
  ...each('builtin', precommand(false)),
  ...each('zf_rm zf_rmdir zf_mv zf_ln zf_mkdir zf_chmod zf_chown zf_chgrp', fileCommand),
]);
