import {
  derivedFrom,
  isLiteral,
  isResolved,
  mayBeFlag,
  SECRET,
  TOKEN,
  UNKNOWN,
  WORDS,
} from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { print, read as readFile } from '../../files/actions.ts';
import defer * as activation from '../../programs/activation/scripts.ts';
import { parseOptions } from '../../programs/options.ts';
import { followFile, followSource } from '../../scripts/follow.ts';
import { WHOLE_ENVIRONMENT } from '../environment.ts';
import { afterName, afterNumber, refuseSubscripts } from './arithmetic.ts';
import { setVariable } from './assign.ts';
import { statusOfTest, takesKnownPath } from './conditions.ts';
import { amended, type Builtin, type Context } from './context.ts';
import { cd, popd, pushd } from './folders.ts';
import { mapfile, read } from './input.ts';
import { lookUp } from './parameters.ts';
import { inScript } from './positions.ts';
import { printf } from './printing.ts';
import { isShellsOwn } from './settings.ts';
import {
  anyElements,
  ends,
  including,
  merge,
  type Outcome,
  type State,
  type Status,
  shadowed,
  variableOf,
  withoutVariable,
  withVariable,
} from './state.ts';
import { withTracing } from './tracing.ts';

/** Reports a command on a shadowed variable. The analysis does not track which of the two it changes. */
function reportHidden(command: Command, name: string, { outerLocals, prefixed }: Context): void {
  if (prefixed.includes(name) || outerLocals.some((locals) => locals.has(name)))
    command.unknown(`which variable ${name} is meant by ${command.program}`);
}

/** `export`, `declare`, `local` and their kin. Arguments that are written as assignments have been made by now. */
const declare: Builtin = (command, state, context) => {
  const { operands, flags } = parseOptions(command.args, {});
  const letters = flags.map(({ name }) => name.slice(1)).join('');
  const namesNothing = operands.every((word) => word.startsWith('+'));
  if (namesNothing && !/[fF]/.test(letters)) context.output.write(WHOLE_ENVIRONMENT, command, context.certain);
  if (operands.includes('-')) command.unknown('the options that are restored when the function returns');
  if (/[nluic]/.test(letters) && command.program !== 'export') command.unknown(`${command.program} -${letters}`);
  if (letters.includes('f')) return followFunctions(operands, state, context);
  const withdraws =
    command.program === 'export' ? letters.includes('n') : operands.some((word) => /^\+\w*x/.test(word));
  const exported = withdraws ? 'maybe' : command.program === 'export' || letters.includes('x') || undefined;
  const isGlobal = command.program === 'export' || command.program === 'readonly' || letters.includes('g');
  const declared = operands.reduce((current, operand) => {
    if (operand.startsWith('+')) return current;
    const [name = '', value] = operand.split(/=(.*)/s);
    const values = value === undefined ? lookUp(name, current, context.shell) : [value];
    if (letters.includes('p')) context.output.write(derivedFrom(...values), command, false);
    if (isGlobal || context.prefixed.includes(name)) reportHidden(command, name, context);
    if (letters.includes('g') && state.locals.has(name)) command.unknown(`which variable ${name} is global`);
    const typed = /[aA]/.test(letters) ? withVariable(current, name, lookUp(name, current, context.shell)) : current;
    return value === undefined && !exported ? typed : setVariable(typed, context, name, values[0] ?? '', exported);
  }, state);
  const fixed =
    command.program === 'readonly' || letters.includes('r')
      ? operands.map((operand) => operand.replace(/=.*/s, ''))
      : [];
  if (new Set(fixed).size < fixed.length) command.unknown('a variable that is made read-only twice');
  return ends(
    fixed.length > 0 ? { ...declared, fixed: including(declared.fixed, fixed) } : declared,
    statusOfSetting(operands, state),
  );
};

function statusOfSetting(operands: readonly string[], { fixed }: State): Status {
  return operands.some((operand) => fixed.has(operand.replace(/\W.*/s, ''))) ? 'either' : 'ok';
}

/** An exported function may be called by any shell below this one, with any arguments. */
function followFunctions(names: readonly string[], state: State, context: Context): Outcome[] {
  for (const definition of names.flatMap((name) => state.functions.get(name) ?? [])) {
    const shell = definition && context.shell.deeper();
    if (shell)
      context.interpreter.node(
        definition.body,
        { ...state, parameters: [UNKNOWN] },
        amended(context, { shell, certain: false }),
      );
  }
  return ends(state);
}

/** Unless `-f` names it, a function may stay: `unset` removes a variable of the same name first. */
function withoutFunctions(names: readonly string[], isSure: boolean, state: State): State {
  const areKnown = names.every(isLiteral);
  let { functions } = state;
  for (const name of areKnown ? names : Array.from(functions, ([name]) => name)) {
    const definitions = functions.get(name);
    if (isSure && areKnown) functions = functions.with(name, undefined);
    else if (definitions?.every(Boolean)) functions = functions.with(name, [...definitions, undefined]);
  }
  return functions === state.functions ? state : { ...state, functions };
}

const unset: Builtin = (command, state, context) => {
  const options = parseOptions(command.args, {});
  const { operands } = options;
  if (options.has('-f')) return ends(withoutFunctions(operands, true, state), 'ok');
  if (!operands.every((name) => isLiteral(name.replace(/\[.*/, ''))))
    command.unknown('the variable that unset removes');
  let cleared = options.has('-v') ? state : withoutFunctions(operands, false, state);
  for (const operand of operands) {
    cleared = afterName(operand, cleared, context);
    const name = operand.replace(/\[.*/, '');
    if (isShellsOwn(name)) command.unknown(`removing ${name}, which is the shell's own`);
    if (!state.locals.get(name)?.isSure || context.prefixed.includes(name)) reportHidden(command, name, context);
    cleared =
      name === operand
        ? withoutVariable(cleared, name)
        : withVariable(cleared, name, anyElements(lookUp(name, state, context.shell)), 'maybe');
  }
  return ends(cleared, statusOfSetting(operands, state));
};

const set: Builtin = (command, state, context) => {
  const { args } = command;
  if (args.length === 0) context.output.write(WHOLE_ENVIRONMENT, command, context.certain);
  const start = args.findIndex(
    (argument, index) => argument === '--' || !(/^[+-]/.test(argument) || /^[+-]\w*o$/.test(args[index - 1] ?? '')),
  );
  const words = start < 0 ? args : args.slice(0, start);
  const flags = words.join(' ');
  if (/(?:^| )-\w*k|keyword/.test(flags)) command.unknown('set -k');
  const exitsOnError = /(?:^| )\+\w*e|\+o errexit/.test(flags)
    ? false
    : state.exitsOnError || /(?:^| )-\w*e|-o errexit/.test(flags);
  const operands = args.slice(args[start] === '--' ? start + 1 : start);
  const parameters = start < 0 ? state.parameters : [state.parameters[0] ?? '', ...operands];
  return ends(withTracing({ ...state, exitsOnError, parameters }, words), 'ok');
};

const shift: Builtin = ({ analysis, args: [count = '1'] }, state) => {
  analysis.budget.items(state.parameters.length);
  const [name = '', ...rest] = state.parameters;
  if (!/^\d+$/.test(count) || !rest.every(isResolved)) return ends({ ...state, parameters: [derivedFrom(...rest)] });
  // If the count exceeds the number of parameters, bash shifts none.
  return ends(Number(count) > rest.length ? state : { ...state, parameters: [name, ...rest.slice(Number(count))] });
};

const printfBuiltin: Builtin = (command, state, context) => {
  const [flag = '', name = '', ...rest] = command.args;
  const format = command.args.find((argument) => argument.includes('%')) ?? '';
  if (/%[-+ #\d.*]*n/.test(format.replaceAll('%%', ''))) command.unknown('the variable that printf %n sets');
  // An unseen format may be `-v`, or hold `%n`.
  if (!isResolved(flag) && (command.args.length > 1 || flag.includes(WORDS)))
    command.unknown('the unseen format of printf, which may set a variable');
  if (flag === '-v') return ends(setVariable(state, context, name, printf(rest)));
  if (flag.startsWith('-v')) return ends(setVariable(state, context, flag.slice(2), printf([name, ...rest])));
  context.output.write(printf(command.args), command, context.certain);
  return ends(state, 'ok');
};

/** Runs code in the current shell, as `eval` and `source` do, once for each text that the code may have. */
function inThisShell(
  state: State,
  context: Context,
  open: (follow: (source: string, script: Command) => string) => string,
): Outcome[] {
  const outcomes: Outcome[] = [];
  open((source, shell) => {
    outcomes.push(
      ...context.interpreter.source(source, state, amended(context, { shell, locate: inScript(shell, source) })),
    );
    return '';
  });
  if (outcomes.length > 0) return merge(outcomes);
  return ends(takesKnownPath(context) ? withSwitchesOpen(state) : state);
}

/** Forgets the variables that project code branches on, since unread code may have set them. */
function withSwitchesOpen(state: State): State {
  return [...state.variables]
    .filter(([, { values }]) => values.length === 1 && /^(?:|[01]|true|false|yes|no)$/.test(values[0] ?? ''))
    .reduce((current, [name]) => withVariable(current, name, UNKNOWN), state);
}

const evaluate: Builtin = (command, state, context) =>
  inThisShell(state, context, (follow) => followSource(command, command.args.join(' '), follow));

const source: Builtin = (command, state, context) => {
  const [path = '', ...args] = command.args[0] === '--' ? command.args.slice(1) : command.args;
  const entry = args.length > 0 ? { ...state, parameters: [state.parameters[0] ?? '', ...args] } : state;
  const isSecret = command.fileSystem.target(command.absolute(path)).roles.includes('credential');
  if (isSecret && (state.traces || state.verbose)) readFile(command, path);
  const outcomes = inThisShell(entry, context, (follow) =>
    activation.followSetupScript(command, path, follow) ? '' : followFile(command, path, follow),
  );
  return merge(
    outcomes.map(({ state: after, jump }) => {
      const restored = args.length > 0 ? { ...after, parameters: state.parameters } : after;
      return {
        state: isSecret ? hideNewValues(state, restored) : restored,
        status: 'either',
        jump: jump === 'return' ? undefined : jump,
      };
    }),
  );
};

function hideNewValues(before: State, after: State): State {
  return after.variables.namesUnlike([before.variables]).reduce((state, name) => {
    const [value = ''] = variableOf(after, name)?.values ?? [];
    return shadowed(state, name, /^(?:\d{1,5}|true|false)$/.test(value) ? TOKEN : SECRET);
  }, after);
}

const trap: Builtin = (command, state, context) => {
  const [action, ...signals] = command.args[0] === '--' ? command.args.slice(1) : command.args;
  print(command, signals.join(' '));
  if (action === undefined || signals.length === 0 || /^(?:-\w?)?$/.test(action)) return ends(state, 'ok');
  // It may fire at any time. It is followed again when the shell ends, by when the variables that it names are set.
  const isReady = (action.match(/(?<=\$\{?)\w+/g) ?? []).every((name) => variableOf(state, name));
  const armed = { ...state, traps: [...state.traps, action] };
  const firesMidway = signals.some((signal) => /^(?:DEBUG|ERR|RETURN)$/i.test(signal));
  const fired =
    isReady || firesMidway
      ? evaluate(command.child('trap', [action]), armed, amended(context, { certain: false }))
      : [];
  if (firesMidway && fired.some((outcome) => outcome.state !== armed))
    command.unknown('a trap that changes the shell between commands', 'code');
  return ends(armed, 'ok');
};

/** Follows the traps of a shell that ends. */
export function runTraps(command: Command, state: State, context: Context): void {
  for (const action of state.traps)
    evaluate(command.child('trap', [action]), { ...state, traps: [] }, amended(context, { certain: false }));
}

const alias: Builtin = (command, state) => {
  for (const definition of command.args.filter((argument) => argument.includes('=') || !isLiteral(argument))) {
    command.shell(definition.replace(/^[^=]*=/, ''));
    command.emit({ kind: 'run', code: 'injected', what: `alias ${definition}` });
  }
  return ends(state);
};

const rebind: Builtin = (command, state) => {
  const rebinds =
    command.program === 'enable' ? command.args.length > 0 : command.args.some((argument) => /^-\w*p|=/.test(argument));
  if (rebinds) command.emit({ kind: 'run', code: 'injected', what: [command.program, ...command.args].join(' ') });
  return ends(state);
};

/** `nullglob` is not harmless: it makes `find old* -delete` delete the current folder. */
const shellOptions: Builtin = (command, state) => {
  const isHarmless = (argument: string): boolean =>
    /^(?:-[supq]+|extglob|globstar|inherit_errexit|nomatch|nonomatch)$/.test(argument);
  if (!command.args.every(isHarmless)) command.unknown([command.program, ...command.args].join(' '));
  return ends(withTracing(state, command.args));
};

const calculate: Builtin = ({ args }, state, context) =>
  ends(args.reduce((current, argument) => afterNumber(argument, current, context), state));

/** `test -v` takes a name, and an argument that is not known may be `-v`, or split into both. */
const test: Builtin = (command, state, context) => {
  const { args } = command;
  if (args.some((argument) => argument.includes(WORDS)))
    command.unknown('unquoted, unseen text in a test, in which bash would run a command');
  // The error for an invalid number prints it.
  if (args.some((argument) => /^-(?:eq|ne|[lg][te])$/.test(argument))) print(command, args.join(' '));
  refuseSubscripts(args, context);
  const names = args.filter((_, index) => args[index - 1] === '-v' || mayBeFlag(args[index - 1] ?? ''));
  const status = takesKnownPath(context) ? statusOfTest(command.program === '[' ? args.slice(0, -1) : args) : 'either';
  return ends(
    names.reduce((current, name) => afterName(name, current, context), state),
    status,
  );
};

const getopts: Builtin = ({ args: [letters = '', name = '', ...given] }, state, context) => {
  const words = given.length > 0 ? given : lookUp('@', state, context.shell);
  if (takesKnownPath(context) && words.every((word) => isLiteral(word) && !word.startsWith('-')))
    return ends(state, 'failed');
  const set = setVariable(state, context, name, /^[\w:]*$/.test(letters) ? TOKEN : UNKNOWN);
  return ends(withVariable(set, 'OPTARG', derivedFrom(...given, ...state.parameters)));
};

const exit: Builtin = (_, state) => ends(state, 'either', 'exit');

/** Outside a function or a sourced file, bash complains and goes on. */
const leaveFunction: Builtin = (_, state, { calling }) => [
  ...ends(state, 'either', 'return'),
  ...(calling.length > 0 ? [] : ends(state)),
];

/** Outside a loop, bash complains and goes on. Other shells reach the loop of a function's caller. */
function leavesLoop(jump: 'break' | 'continue'): Builtin {
  return ({ args: [count = '1'] }, state, { looping }) => [
    ...ends(state, 'either', count === '1' ? jump : 'outward'),
    ...(looping ? [] : ends(state)),
  ];
}

/** Wraps a builtin that takes one argument at most. Given more, bash aborts what it was running, and may go on with a later line. */
function withOneArgument(builtin: Builtin): Builtin {
  return (command, state, context) => {
    const { program, args } = command;
    if (args.length > 1) command.unknown(`what follows ${program} with several arguments`);
    else if (args[0]?.includes(WORDS)) context.failures.push(state);
    return builtin(command, state, context);
  };
}

export const DECLARATIONS = ['export', 'declare', 'typeset', 'local', 'readonly'];

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    ...Object.fromEntries(DECLARATIONS.map((name) => [name, declare])),
    ...{
      cd,
      pushd,
      popd,
      unset,
      set,
      shift: withOneArgument(shift),
      read,
      mapfile,
      readarray: mapfile,
      printf: printfBuiltin,
    },
    ...{
      eval: evaluate,
      source,
      '.': source,
      trap,
      alias,
      hash: rebind,
      enable: rebind,
      shopt: shellOptions,
      setopt: shellOptions,
    },
    ...{ let: calculate, test, '[': test, getopts },
    ...{ exit: withOneArgument(exit), return: withOneArgument(leaveFunction) },
    ...{ break: withOneArgument(leavesLoop('break')), continue: withOneArgument(leavesLoop('continue')) },
  }),
);
