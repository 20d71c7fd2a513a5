import { derivedFrom, UNKNOWN } from '../../model/text.ts';
import { reportUnseenCode } from '../script.ts';
import { assign } from './assign.ts';
import { BUILTINS, DECLARATIONS } from './builtins.ts';
import { at, type Context, commandIn } from './context.ts';
import { Expander } from './expand.ts';
import type { Assignment, Command as CommandNode, Function as FunctionNode } from './parse.ts';
import { redirected } from './redirect.ts';
import { ends, merge, type Outcome, type State } from './state.ts';

/** Expands a simple command and runs the function, builtin or program that it names. */
export function runSimpleCommand(node: CommandNode, before: State, outer: Context): Outcome[] {
  const context = at(outer, node);
  const isDeclaration = DECLARATIONS.includes(node.name?.value ?? '');
  const expander = new Expander(before, { ...context, assigning: node.name?.value === 'export' });
  const words = [...(node.name ? [node.name] : []), ...node.args];
  const argv = words.flatMap((word) => {
    if (word.type === 'Word') return expander.fields(word);
    return isDeclaration ? word.name : asArgument(word, expander);
  });
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const declared = isDeclaration ? node.args.filter((item) => item.type === 'Assignment') : [];
  return redirected(node.redirects, expander.state, context, (inner) => {
    if (argv.length === 0) {
      // `$(<file)` prints the file.
      if (assignments.length === 0 && inner.shell.stdin !== context.shell.stdin)
        inner.output.write(derivedFrom(inner.shell.stdin), inner.shell, true);
      return ends(
        assignAll(assignments, expander.state, inner),
        assignments.some(({ text }) => /\$\(|`/.test(text)) ? 'either' : 'ok',
      );
    }
    const local = isDeclaration && node.name?.value !== 'export' ? madeLocal(argv, expander.state) : expander.state;
    const base = assignAll(declared, local, inner);
    const state = assignAll(assignments, base, inner, true);
    const outcomes = runArguments(argv, state, inner, true);
    if (argv.length === 1 && argv[0] === 'exec' && inner.output !== context.output)
      inner.output.write(UNKNOWN, inner.shell, false);
    const names = assignments.map(({ name }) => name);
    // Outside a function, bash refuses `local`.
    const refused = node.name?.value === 'local' && context.calling.length === 0 ? ends(expander.state, 'failed') : [];
    const ended = outcomes.map((outcome) => ({
      ...outcome,
      state: outcome.state === state ? base : restored(outcome.state, base, names),
    }));
    return [...ended, ...refused];
  });
}

/** `alias`, `eval` and `let` take words that the parser reads as assignments. */
function asArgument({ text, value, pos }: Assignment, expander: Expander): string {
  const expanded =
    value.type === 'Word'
      ? expander.text(value)
      : `(${value.elements.map((element) => expander.text(element)).join(' ')})`;
  return text.slice(0, value.pos - pos) + expanded;
}

function assignAll(assignments: readonly Assignment[], state: State, context: Context, exported?: boolean): State {
  return assignments.reduce((current, assignment) => assign(assignment, current, context, exported), state);
}

function madeLocal(argv: readonly string[], state: State): State {
  const names = argv.slice(1).filter((argument) => /^\w+$/.test(argument));
  return argv[0] === 'readonly' || argv.includes('-g') ? state : { ...state, locals: [...state.locals, ...names] };
}

/** `state`, with some variables as they were in `earlier`. */
function restored(state: State, earlier: State, names: readonly string[]): State {
  if (names.length === 0) return state;
  const variables = new Map(state.variables);
  for (const name of names) {
    const variable = earlier.variables.get(name);
    if (variable) variables.set(name, variable);
    else variables.delete(name);
  }
  return { ...state, variables };
}

function runArguments(argv: readonly string[], state: State, context: Context, seesFunctions: boolean): Outcome[] {
  const [name = '', ...args] = argv;
  const shell = commandIn(state, context);
  const definition = seesFunctions ? state.functions.get(name) : undefined;
  if (definition) return callFunction(definition, args, state, context);
  const wrapped =
    name === 'builtin' || name === 'command'
      ? args.slice(args.findIndex((word) => word !== '-p' && word !== '--'))
      : [];
  if (BUILTINS.has(wrapped[0] ?? '') || wrapped[0] === 'builtin' || wrapped[0] === 'command')
    return runArguments(wrapped, state, context, false);
  const builtin = BUILTINS.get(name);
  if (builtin) {
    const command = shell.child(name, args);
    command.emit({ kind: 'inert' });
    return builtin(command, state, context);
  }
  context.output.write(shell.analysis.engine.execute(shell, argv), shell.child(name, args), context.certain);
  return ends(state);
}

function callFunction(definition: FunctionNode, args: readonly string[], state: State, context: Context): Outcome[] {
  if (context.calling.includes(definition)) {
    reportUnseenCode(context.shell, UNKNOWN, `the function ${definition.name.value}, which calls itself`);
    return ends(state);
  }
  const entry = { ...state, parameters: [state.parameters[0] ?? '', ...args], locals: [] };
  const shell = context.shell.deeper();
  if (!shell) return ends(state);
  // The definition may stand in another text than the call does, so effects point at the call.
  const inner = { ...context, shell, typed: false, calling: [...context.calling, definition] };
  const outcomes = context.interpreter.node(definition.body, entry, inner);
  return merge(
    outcomes.map(({ state: after, status, jump }) => ({
      state:
        after === entry
          ? state
          : { ...restored(after, state, after.locals), parameters: state.parameters, locals: state.locals },
      status,
      jump: jump === 'exit' ? jump : undefined,
    })),
  );
}
