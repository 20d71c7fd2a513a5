import { derivedFrom, isLiteral, isResolved, SECRET, TOKEN, UNKNOWN } from '../../model/text.ts';
import type { Command } from '../command.ts';
import { WHOLE_ENVIRONMENT } from '../environment.ts';
import { parseOptions } from '../programs/options.ts';
import { followFile, followSource, reportUnseenCode } from '../script.ts';
import { setVariable } from './assign.ts';
import { amended, type Builtin, type Context } from './context.ts';
import { Expander } from './expand.ts';
import { cd, popd, pushd } from './folders.ts';
import { lookUp } from './parameters.ts';
import { printf } from './printing.ts';
import { ends, including, type Jump, merge, type Outcome, type State, variableOf, withVariable } from './state.ts';

/** `export`, `declare`, `local` and their kin. Arguments that are written as assignments have been made by now. */
const declare: Builtin = (command, state, context) => {
  const { operands, flags } = parseOptions(command.args, {});
  const letters = flags.map(({ name }) => name.slice(1)).join('');
  if (operands.length === 0 && !/[fF]/.test(letters)) context.output.write(WHOLE_ENVIRONMENT, command, context.certain);
  if (/[nluic]/.test(letters) && command.program !== 'export') command.unknown(`${command.program} -${letters}`);
  if (letters.includes('f')) return followFunctions(operands, state, context);
  const withdraws =
    command.program === 'export' ? letters.includes('n') : operands.some((word) => /^\+\w*x/.test(word));
  const exported = withdraws ? 'maybe' : command.program === 'export' || letters.includes('x') || undefined;
  const declared = operands.reduce((current, operand) => {
    if (operand.startsWith('+')) return current;
    const [name = '', value] = operand.split(/=(.*)/s);
    const values = value === undefined ? lookUp(name, current, context.shell) : [value];
    if (letters.includes('p')) context.output.write(derivedFrom(...values), command, false);
    return value === undefined && !exported ? current : setVariable(current, context, name, values, exported);
  }, state);
  const fixed =
    command.program === 'readonly' || letters.includes('r')
      ? operands.map((operand) => operand.replace(/=.*/s, ''))
      : [];
  return ends(fixed.length > 0 ? { ...declared, fixed: including(declared.fixed, fixed) } : declared, 'ok');
};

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

/** Unless `-f` names it, a function may stay: a variable of the same name goes in its place. */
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
  for (const name of operands) {
    new Expander(state, context).refuseSubscript(name);
    const value = name === 'IFS' ? ' \t\n' : name.includes('[') ? UNKNOWN : '';
    cleared = withVariable(cleared, name.replace(/\[.*/, ''), [value], false);
  }
  return ends(cleared, 'ok');
};

const set: Builtin = (command, state, context) => {
  const { args } = command;
  if (args.length === 0) context.output.write(WHOLE_ENVIRONMENT, command, context.certain);
  const start = args.findIndex(
    (argument, index) => argument === '--' || !(/^[+-]/.test(argument) || /^[+-]\w*o$/.test(args[index - 1] ?? '')),
  );
  const flags = (start < 0 ? args : args.slice(0, start)).join(' ');
  if (/(?:^| )-\w*k|keyword/.test(flags)) command.unknown('set -k');
  const exitsOnError = /(?:^| )\+\w*e|\+o errexit/.test(flags)
    ? false
    : state.exitsOnError || /(?:^| )-\w*e|-o errexit/.test(flags);
  const operands = args.slice(args[start] === '--' ? start + 1 : start);
  const parameters = start < 0 ? state.parameters : [state.parameters[0] ?? '', ...operands];
  return ends({ ...state, exitsOnError, parameters }, 'ok');
};

const shift: Builtin = ({ analysis, args: [count = '1'] }, state) => {
  analysis.spend(state.parameters.length >> 7);
  const [name = '', ...rest] = state.parameters;
  return ends({
    ...state,
    parameters:
      /^\d+$/.test(count) && rest.every(isResolved) ? [name, ...rest.slice(Number(count))] : [derivedFrom(...rest)],
  });
};

const READ_FLAGS = { switch: '-r -s -e', text: '-a -d -i -n -N -p -t -u' };

const read: Builtin = (command, state, context) => {
  const options = parseOptions(command.args, READ_FLAGS);
  const names = [...options.values('-a'), ...options.operands];
  const line = command.stdin?.replace(/[\n\0]$/, '') ?? UNKNOWN;
  const isPlain = !options.has('-a', '-n', '-N', '-u') && !/[\n\\]/.test(line) && (names.length <= 1 || line === TOKEN);
  const value = isPlain ? line.trim() : derivedFrom(line);
  return ends(
    (names.length > 0 ? names : ['REPLY']).reduce(
      (current, name) => setVariable(current, context, name, [value]),
      state,
    ),
  );
};

const mapfile: Builtin = (command, state, context) => {
  const options = parseOptions(command.args, { switch: '-t', text: '-d -n -O -s -u -c -C' });
  if (options.has('-C')) reportUnseenCode(command, UNKNOWN, 'the callback of mapfile');
  const lines = options.flags.every(({ name }) => name === '-t')
    ? command.stdin?.replace(/\n$/, '').split('\n')
    : undefined;
  return ends(setVariable(state, context, options.operands[0] ?? 'MAPFILE', lines ?? [derivedFrom(command.stdin)]));
};

const printfBuiltin: Builtin = (command, state, context) => {
  const [flag = '', name = '', ...rest] = command.args;
  if (flag === '-v') return ends(setVariable(state, context, name, [printf(rest)]));
  if (flag.startsWith('-v')) return ends(setVariable(state, context, flag.slice(2), [printf([name, ...rest])]));
  context.output.write(printf(command.args), command, context.certain);
  return ends(state, 'ok');
};

/** Runs code in this shell, by way of a function that finds each text that it may be. */
function inThisShell(
  state: State,
  context: Context,
  open: (follow: (source: string, script: Command) => string) => string,
): Outcome[] {
  const outcomes: Outcome[] = [];
  open((source, shell) => {
    outcomes.push(...context.interpreter.source(source, state, amended(context, { shell, typed: false })));
    return '';
  });
  return outcomes.length > 0 ? merge(outcomes) : ends(state);
}

const evaluate: Builtin = (command, state, context) =>
  inThisShell(state, context, (follow) => followSource(command, command.args.join(' '), follow));

const source: Builtin = (command, state, context) => {
  const [path = '', ...args] = command.args[0] === '--' ? command.args.slice(1) : command.args;
  const entry = args.length > 0 ? { ...state, parameters: [state.parameters[0] ?? '', ...args] } : state;
  const isSecret = command.territory.target(command.absolute(path)).roles.includes('credential');
  const outcomes = inThisShell(entry, context, (follow) => followFile(command, path, follow));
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
    return withVariable(state, name, [/^(?:\d{1,5}|true|false)$/.test(value) ? TOKEN : SECRET]);
  }, after);
}

const trap: Builtin = (command, state, context) => {
  const [action, ...signals] = command.args[0] === '--' ? command.args.slice(1) : command.args;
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

const shellOptions: Builtin = (command, state) => {
  const isHarmless = (argument: string): boolean =>
    /^(?:-[supq]+|nullglob|failglob|extglob|globstar|inherit_errexit|null_glob|nomatch|nonomatch)$/.test(argument);
  if (!command.args.every(isHarmless)) command.unknown([command.program, ...command.args].join(' '));
  return ends(state);
};

/** `let`, `test` and `getopts` take names and numbers, which bash evaluates. */
const arithmetic: Builtin = (command, state, context) => {
  const expander = new Expander(state, context);
  for (const argument of command.args) expander.refuseSubscript(argument);
  const changed = {
    let: command.args.map((argument) => /\w+/.exec(argument)?.[0] ?? ''),
    getopts: [command.args[1] ?? '', 'OPTARG'],
  }[command.program];
  return ends(
    (changed ?? []).reduce(
      (current, name) => withVariable(current, name, [name === 'OPTARG' ? UNKNOWN : TOKEN]),
      state,
    ),
  );
};

function jumps(jump: Jump): Builtin {
  return (_, state) => ends(state, 'either', jump);
}

export const DECLARATIONS = ['export', 'declare', 'typeset', 'local', 'readonly'];

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    ...Object.fromEntries(DECLARATIONS.map((name) => [name, declare])),
    ...{ cd, pushd, popd, unset, set, shift, read, mapfile, readarray: mapfile, printf: printfBuiltin },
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
    ...{ let: arithmetic, test: arithmetic, '[': arithmetic, getopts: arithmetic },
    ...{ exit: jumps('exit'), return: jumps('return'), break: jumps('break'), continue: jumps('continue') },
  }),
);
