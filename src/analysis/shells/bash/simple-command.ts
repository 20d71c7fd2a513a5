import { derivedFrom, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import { Bindings } from '../../../core/util/bindings.ts';
import type { Command } from '../../engine/command.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { foundOnPath } from '../environment.ts';
import { expandAssignment } from './assign.ts';
import { BUILTINS, DECLARATIONS } from './builtins.ts';
import { takesKnownPath } from './conditions.ts';
import type { WordExpander } from './context.ts';
import { amended, at, type Context, commandIn } from './context.ts';
import { Expander } from './expand.ts';
import { checkedAssignment } from './guards.ts';
import type { Assignment, Command as CommandNode, Function as FunctionNode } from './parse.ts';
import { redirected } from './redirect.ts';
import {
  ends,
  type Local,
  merge,
  type Outcome,
  restored,
  returned,
  type State,
  shadowed,
  variableOf,
  withLocal,
  withVariable,
} from './state.ts';

/** In a POSIX shell, an assignment in front of one of these stays. In some it stays after a function too. */
const SPECIAL =
  /^(?:[:.]|source|break|continue|eval|exec|exit|export|local|readonly|return|set|shift|times|trap|unset)$/;
/** A value that cannot turn out to start with a parenthesis. */
const NO_LIST = /^['"]*(?:[\w /.]|$)/;
const SEARCH = /^(?:command -p?v|type -[pP])$/;
/** Built into the shell, and often installed as well. `type -p` prints nothing for them. */
const SILENT: ReadonlySet<string | undefined> = new Set([undefined, 'exec', ':', 'true', 'false']);
const SHELL_OWN = /^(?:echo|true|false|pwd|kill|time|command|type|wait|umask|ulimit|jobs|unalias)$/;

/** Expands a simple command and runs the function, builtin or program that it names. */
export function runSimpleCommand(node: CommandNode, before: State, outer: Context): Outcome[] {
  const here = at(outer, node);
  const earlierFailures = here.failures.length;
  const declares = DECLARATIONS.includes(node.name?.value ?? '');
  const expander = Expander.of(before, amended(here, { assigning: node.name?.value === 'export' }));
  const words = node.name ? expander.fields(node.name) : [];
  for (const word of node.args) {
    if (word.type === 'Word') for (const field of expander.fields(word)) words.push(field);
    else words.push(declares ? word.name : asArgument(word, expander));
  }
  const state = withLastWord(expander.state, words.at(-1));
  const argv = here.zsh?.commandLine(node, words, state, here) ?? words;
  const context = here.failures.length > earlierFailures ? amended(here, { certain: false }) : here;
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const run = (inner: Context): Outcome[] => {
    const [isFed, isDiverted] = [inner.shell.stdin !== context.shell.stdin, inner.output !== context.output];
    // `$(<file)` prints the file.
    if (argv.length + assignments.length === 0 && isFed)
      inner.output.write(derivedFrom(inner.shell.stdin), inner.shell, true);
    if (argv.length === 0) return runAssignments(assignments, state, inner);
    const [expanded, ready] = declares ? withDeclared(node, argv, state, inner) : [state, state];
    const outcomes = runWithAssignments(argv, assignments, ready, inner);
    // An earlier command may have used up an input that it shares.
    const mayBeAtEnd = argv[0] === 'read' && !isFed && inner.pipeline === undefined;
    if (mayBeAtEnd && isResolved(inner.shell.stdin ?? UNKNOWN)) {
      const atEnd = runWithAssignments(
        argv,
        assignments,
        ready,
        amended(inner, { shell: inner.shell.with({ stdin: '' }) }),
      );
      outcomes.push(...atEnd.flatMap((outcome) => ends(outcome.state, 'failed')));
    }
    // A bare `exec > file` sends all later output there.
    if (isDiverted && argv.length === 1 && argv[0] === 'exec') inner.output.write(UNKNOWN, inner.shell, false);
    // Outside a function, bash refuses `local`.
    const isRefused = declares && argv[0] === 'local' && inner.calling.length === 0;
    return isRefused ? [...outcomes, ...ends(expanded, 'failed')] : outcomes;
  };
  return redirected(node.redirects, state, context, run, argv.length < 2 && SILENT.has(argv[0]));
}

/** `$_` is the last word of the command before. Only whether that is a secret is kept. */
function withLastWord(state: State, word = ''): State {
  if (word.includes(SECRET)) return withVariable(state, '_', SECRET);
  return variableOf(state, '_')?.values.includes(SECRET) ? withVariable(state, '_', UNKNOWN) : state;
}

function runAssignments(assignments: readonly Assignment[], state: State, context: Context): Outcome[] {
  const substitutes = assignments.some(({ text }) => /\$\(|`/.test(text));
  const assign = (): State => assignAll(assignments, state, context);
  return checkedAssignment(assignments, state, context, assign) ?? ends(assign(), substitutes ? 'either' : 'ok');
}

/** Assignments in front of a command hold for that command alone. */
function runWithAssignments(
  argv: readonly string[],
  assignments: readonly Assignment[],
  before: State,
  context: Context,
): Outcome[] {
  if (assignments.length === 0) return runArguments(argv, before, context, true);
  const names = assignments.map(({ name }) => name);
  const state = assignAll(assignments, before, context, true);
  const inner = amended(context, { prefixed: [...context.prefixed, ...names] });
  const [program = ''] = argv;
  const outcomes = runArguments(argv, state, inner, true);
  const undone = outcomes.map(({ state: after, status, jump }) => {
    if (after === state) return { state: before, status, jump };
    // Whether a variable outlasts a command that changes it depends on the shell and on how it is done.
    const doubted = names.filter((name) => after.variables.get(name) !== state.variables.get(name));
    const left = doubted.reduce(
      (current, name) => {
        const values = [before, after].flatMap((each) => variableOf(each, name)?.values ?? []);
        return withVariable(current, name, derivedFrom(...values), 'maybe');
      },
      restored(after, before, names),
    );
    return { state: left, status, jump };
  });
  return SPECIAL.test(program) || state.functions.has(program) ? merge([...undone, ...outcomes]) : undone;
}

/**
 * The shell itself makes the assignments among the arguments of `export`, `local` and their like, before the builtin runs.
 * It expands them all before it makes the first. Returns the state after each of these two steps.
 */
function withDeclared(node: CommandNode, argv: readonly string[], before: State, context: Context): [State, State] {
  noteArrays(node, argv, before, context);
  let state = before;
  const settings = node.args
    .filter((item) => item.type === 'Assignment')
    .map((assignment) => {
      const [after, set] = expandAssignment(assignment, state, context);
      state = after;
      return set;
    });
  const isGlobal = argv[0] === 'export' || argv[0] === 'readonly' || argv.some((word) => /^-\w*[gpfF]/.test(word));
  const ready = isGlobal || context.calling.length === 0 ? state : madeLocal(argv.slice(1), state);
  return [state, settings.reduce((current, set) => set(current), ready)];
}

/** A declaration reads an array's value as code if it is given as text, and fails on an array of the other kind. */
function noteArrays({ args }: CommandNode, argv: readonly string[], state: State, context: Context): void {
  const makesArrays = argv.some((word) => /^-\w*[aA]/.test(word));
  const isArray = (word: string): boolean => Boolean(variableOf(state, word.replace(/\W.*/s, ''))?.mayBeArray);
  const givenAsText = args
    .flatMap((word) =>
      word.type === 'Assignment' && word.value.type === 'Word' && !NO_LIST.test(word.value.text) ? [word.name] : [],
    )
    .concat(argv.filter((word) => word.includes('=') && !NO_LIST.test(word.replace(/^[^=]*=/, ''))));
  if (givenAsText.some((word) => makesArrays || isArray(word))) context.shell.unknown('an array that is given as text');
  if (makesArrays && argv.some(isArray)) context.failures.push(state);
}

/** `alias`, `eval` and `let` take words that the parser reads as assignments. */
function asArgument({ text, value, pos }: Assignment, expander: WordExpander): string {
  const expanded =
    value.type === 'Word'
      ? expander.text(value)
      : `(${value.elements.map((element) => expander.text(element)).join(' ')})`;
  return text.slice(0, value.pos - pos) + expanded;
}

function assignAll(assignments: readonly Assignment[], before: State, context: Context, isPrefix?: true): State {
  return assignments.reduce((current, assignment) => {
    const [state, set] = expandAssignment(assignment, current, context);
    if (isPrefix && state !== current) context.shell.unknown('an assignment in front of a command that sets another');
    const array = isPrefix && variableOf(state, assignment.name);
    return set(array?.mayBeArray ? shadowed(state, assignment.name, derivedFrom(...array.values)) : state, isPrefix);
  }, before);
}

function madeLocal(words: readonly string[], before: State): State {
  return words.reduce((state, word) => {
    const name = /^\w+(?==|$)/.exec(word)?.[0];
    if (name === undefined || state.locals.get(name)?.isSure) return state;
    // A local starts empty in bash, and with the outer value in dash.
    const outer = variableOf(state, name);
    const hiding = withLocal(state, name);
    return outer ? shadowed(hiding, name, derivedFrom(...outer.values)) : hiding;
  }, before);
}

function runArguments(argv: readonly string[], state: State, context: Context, seesFunctions: boolean): Outcome[] {
  const [name = '', ...args] = argv;
  const definitions = seesFunctions ? state.functions.get(name) : undefined;
  if (definitions) {
    const inner = definitions.length > 1 ? amended(context, { certain: false }) : context;
    return merge(
      definitions.flatMap((each) =>
        each ? callFunction(each, args, state, inner) : runArguments(argv, state, inner, false),
      ),
    );
  }
  const own = context.zsh?.builtin(name);
  if (own) {
    const command = commandIn(state, context).child(name, args);
    command.emit({ kind: 'inert' });
    return own(command, state, context, runArguments);
  }
  const wrapped =
    name === 'builtin' || name === 'command'
      ? args.slice(args.findIndex((word) => word !== '-p' && word !== '--'))
      : [];
  if (DECLARATIONS.includes(wrapped[0] ?? '')) commandIn(state, context).unknown(`${name} ${wrapped[0]}`);
  if (BUILTINS.has(wrapped[0] ?? '') || wrapped[0] === 'builtin' || wrapped[0] === 'command')
    return runArguments(wrapped, state, context, false);
  const shell = commandIn(state, context);
  const command = shell.child(name, args);
  const builtin = BUILTINS.get(name);
  if (builtin) {
    command.emit({ kind: 'inert' });
    return builtin(command, state, context);
  }
  const printed = shell.execute(argv);
  context.output.write(searched(command, state) ?? printed, command, context.certain);
  if (takesKnownPath(context) && (name === 'true' || name === 'false'))
    return ends(state, name === 'true' ? 'ok' : 'failed');
  return ends(state);
}

/** What `command -v NAME` or `type -p NAME` prints, if that is the path of a program. Only the shell knows its functions. */
function searched(command: Command, state: State): string | undefined {
  const { program, args } = command;
  if (args.length !== 2 || !SEARCH.test(`${program} ${args[0]}`)) return undefined;
  const [, name = ''] = args;
  return state.functions.has(name) || SHELL_OWN.test(name) || BUILTINS.has(name)
    ? undefined
    : foundOnPath(command, name);
}

function callFunction(definition: FunctionNode, args: readonly string[], state: State, context: Context): Outcome[] {
  if (context.calling.includes(definition)) {
    reportUnseenCode(context.shell, UNKNOWN, `the function ${definition.name.value}, which calls itself`);
    return ends(state);
  }
  const entry = { ...state, parameters: [state.parameters[0] ?? '', ...args], locals: Bindings.empty<Local>() };
  const shell = context.shell.deeper();
  if (!shell) return ends(state);
  // The definition may stand in another text than the call does, so effects point at the call.
  const inner = amended(context, {
    shell,
    locate: undefined,
    calling: [...context.calling, definition],
    looping: false,
    outerLocals: [...context.outerLocals, state.locals],
  });
  const outcomes = context.interpreter.node(definition.body, entry, inner);
  const left = merge(
    outcomes.map(({ state: after, status, jump }) => ({
      state: after === entry ? state : returned(after, state),
      status,
      jump: jump === 'return' ? undefined : jump,
    })),
  );
  return context.zsh?.afterFunction(left, state, context) ?? left;
}
