import { derivedFrom, TOKEN, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import type { Bindings } from '../../../core/util/bindings.ts';
import { listIn } from '../../../core/util/memo.ts';
import type { Function as FunctionNode } from './parse.ts';

interface Variable {
  /** One value for a plain variable, none once it is unset, any number for an array. */
  readonly values: readonly string[];
  readonly exported: Exported;
  /** Bash exports no array. */
  readonly mayBeArray: boolean;
}

/** A text sets a plain variable, or the first element of an array. A list sets a whole array. */
export type Value = string | readonly string[];

export type Exported = boolean | 'maybe';

/** What a local variable hides until its function returns. */
export interface Local {
  readonly outer: Variable | undefined;
  /** Whether it was made local on every path that leads here. */
  readonly isSure: boolean;
}

interface Pushed {
  readonly cwd: string;
  readonly below: Pushed | undefined;
}

/** A stack of `pushd` that may hold any folders. */
export const ANY_FOLDERS: Pushed = {
  cwd: `/${UNKNOWN}`,
  get below(): Pushed {
    return ANY_FOLDERS;
  },
};

/** One possible state of a shell. States are never changed, so a command that changes nothing returns the same one. */
export interface State {
  readonly cwd: string;
  /** The stack of `pushd`. */
  readonly folders: Pushed | undefined;
  /** Those that this shell has set. Read one through `variableOf`, and change it through `withVariable`. */
  readonly variables: Bindings<Variable>;
  /** What a program sees: the exported ones, and those that the shell was started with. */
  readonly env: Bindings<string>;
  /** `$0`, `$1` and so on. */
  readonly parameters: readonly string[];
  /** Every definition that a name may have. `undefined` is the chance that it has none. */
  readonly functions: Bindings<readonly (FunctionNode | undefined)[]>;
  /** The variables that the running function has made local. */
  readonly locals: Bindings<Local>;
  /** The variables that are read-only. */
  readonly fixed: Bindings<true>;
  readonly traps: readonly string[];
  /** `set -e` */
  readonly exitsOnError: boolean;
  /** `set -x` may be on: commands are printed with their values. */
  readonly traces: boolean;
  /** `set -v` may be on: code is printed as it is read. */
  readonly verbose: boolean;
  /** A cache that `join` keeps. */
  joins: Joins | undefined;
}

/**
 * The states that were last joined into one, the latest first. The exits of a long script pile up in one state, which soon
 * differs from the next exit in every variable. Comparing that exit with the one before it is much quicker.
 */
interface Joins {
  /** A changed copy of this state inherits the record, but does not cover the same states. */
  readonly into: State;
  readonly states: readonly State[];
}

export type Status = 'ok' | 'failed' | 'either';
/**
 * `outward` is a `break` or `continue` that may leave any number of loops. `abandon` is an error, such as `$((1/0))`,
 * on which bash gives up the rest of the line.
 */
type Jump = 'exit' | 'return' | 'break' | 'continue' | 'outward' | 'abandon';

/** One way that a command may end. */
export interface Outcome {
  readonly state: State;
  readonly status: Status;
  readonly jump?: Jump | undefined;
}

/** Past this many states, they are joined into one that knows less. */
const MAX_STATES = 8;

export function ends(state: State, status: Status = 'either', jump?: Jump): Outcome[] {
  return [{ state, status, jump }];
}

export function variableOf({ variables, env }: State, name: string): Variable | undefined {
  const own = variables.get(name);
  const given = own ? undefined : env.get(name);
  return given === undefined ? own : { values: [given], exported: true, mayBeArray: false };
}

export function withVariable(state: State, name: string, value: Value, exported?: Exported): State {
  const before = variableOf(state, name);
  const isText = typeof value === 'string';
  return replaced(state, name, {
    values: isText ? [value].concat(before?.values.slice(1) ?? []) : value,
    exported: exported ?? before?.exported ?? false,
    mayBeArray: !isText || Boolean(before?.mayBeArray),
  });
}

export function withoutVariable(state: State, name: string): State {
  return replaced(state, name, { values: [], exported: false, mayBeArray: false });
}

/** An array of which not even the length is known. */
export function anyElements(values: readonly string[]): readonly string[] {
  return [derivedFrom(...values), WORDS];
}

export const DEFAULT_SEPARATORS = ' \t\n';

export function separatorsOf(state: State): string {
  return variableOf(state, 'IFS')?.values[0] ?? DEFAULT_SEPARATORS;
}

function replaced(state: State, name: string, variable: Variable): State {
  const before = variableOf(state, name);
  // Setting a read-only variable fails, though not in every shell or on every branch.
  const after = state.fixed.has(name) ? joinVariables(before, variable) : variable;
  return isSame(before, after) ? state : holding(state, name, after);
}

function holding(state: State, name: string, variable: Variable | undefined): State {
  const value = variable?.exported ? (variable.values[0] ?? '') : undefined;
  const isSure = value === undefined || (variable?.exported === true && !variable.mayBeArray);
  const env = state.env.with(name, isSure ? value : derivedFrom(value));
  return { ...state, variables: state.variables.with(name, variable), env };
}

/** A plain variable in the place of whatever has its name. */
export function shadowed(state: State, name: string, value: string): State {
  const exported = variableOf(state, name)?.exported ?? false;
  return replaced(state, name, { values: [value], exported, mayBeArray: false });
}

export function withLocal(state: State, name: string): State {
  const [local, current] = [state.locals.get(name), variableOf(state, name)];
  const outer = local ? joinVariables(local.outer, current) : current;
  return { ...state, locals: state.locals.with(name, { outer, isSure: true }) };
}

/** The state in which a function that ends in `state` leaves its caller. */
export function returned(state: State, caller: State): State {
  let left = state;
  let { fixed } = state;
  for (const [name, { outer, isSure }] of state.locals) {
    left = holding(left, name, isSure ? outer : joinVariables(outer, variableOf(state, name)));
    if (isSure) fixed = fixed.with(name, caller.fixed.get(name));
  }
  return { ...left, fixed, parameters: caller.parameters, locals: caller.locals };
}

/** `state`, with some variables as they were in `earlier`. */
export function restored(state: State, earlier: State, names: readonly string[]): State {
  if (names.length === 0) return state;
  let { variables, env } = state;
  for (const name of names) {
    variables = variables.with(name, earlier.variables.get(name));
    env = env.with(name, earlier.env.get(name));
  }
  return { ...state, variables, env };
}

/** The set with these names too. */
export function including(set: Bindings<true>, names: readonly string[]): Bindings<true> {
  return set.withAll(names.map((name) => [name, true]));
}

/** The distinct outcomes, few enough to go on with. */
export function merge(outcomes: readonly Outcome[]): Outcome[] {
  if (outcomes.length === 1) return [...outcomes];
  const distinct: Outcome[] = [];
  const places = new Map<State, number[]>();
  for (const outcome of outcomes) {
    const index = places.get(outcome.state)?.find((place) => distinct[place]?.jump === outcome.jump);
    if (index === undefined) listIn(places, outcome.state, distinct.push(outcome) - 1);
    else if (distinct[index]?.status !== outcome.status) distinct[index] = { ...outcome, status: 'either' };
  }
  if (distinct.length <= MAX_STATES) return distinct;
  return [...new Set(distinct.map(({ jump }) => jump))].flatMap((jump) => {
    const group = distinct.filter((outcome) => outcome.jump === jump);
    if (group.length <= MAX_STATES) return group;
    // States that differ in their folder stay apart for as long as they can: a relative path needs one.
    const folders = [...new Set(group.map(({ state }) => state.cwd))];
    const parts =
      folders.length < MAX_STATES ? folders.map((cwd) => group.filter(({ state }) => state.cwd === cwd)) : [group];
    return parts.flatMap((part) => ends(part.map(({ state }) => state).reduce(join), 'either', jump));
  });
}

/** A state that covers both. Returns `a` itself if it already does. */
export function join(a: State, b: State): State {
  if (a === b) return a;
  const earlier = a.joins?.into === a ? a.joins.states : [];
  const known = [...earlier, a];
  let joined = a;
  for (const name of b.variables.namesUnlike(known.map(({ variables }) => variables))) {
    const variable = joinVariables(variableOf(a, name), variableOf(b, name));
    if (variable) joined = replaced(joined, name, variable);
  }
  joined = joinRest(joined, b, known);
  joined.joins = { into: joined, states: [b, ...earlier.slice(0, MAX_STATES - 1)] };
  return joined;
}

/** Joins everything but the variables. `a` already covers the `known` states. */
function joinRest(a: State, b: State, known: readonly State[]): State {
  let { functions } = a;
  for (const name of b.functions.namesUnlike(known.map((state) => state.functions))) {
    const own = a.functions.get(name) ?? [undefined];
    const added = (b.functions.get(name) ?? [undefined]).filter((definition) => !own.includes(definition));
    if (added.length > 0) functions = functions.with(name, [...own, ...added]);
  }
  const fixed = including(
    a.fixed,
    b.fixed.namesUnlike(known.map((state) => state.fixed)).filter((name) => b.fixed.has(name)),
  );
  let { locals } = a;
  for (const name of b.locals.namesUnlike(known.map((state) => state.locals)))
    locals = locals.with(name, joinLocals(a.locals.get(name), b.locals.get(name)));
  const cwd = a.cwd === b.cwd ? a.cwd : `/${UNKNOWN}`;
  const parameters = joinValues(a.parameters, b.parameters);
  const folders = a.folders === b.folders ? a.folders : ANY_FOLDERS;
  const exitsOnError = a.exitsOnError && b.exitsOnError;
  const [traces, verbose] = [a.traces || b.traces, a.verbose || b.verbose];
  const agree =
    traces === a.traces &&
    verbose === a.verbose &&
    folders === a.folders &&
    exitsOnError === a.exitsOnError &&
    functions === a.functions &&
    fixed === a.fixed &&
    locals === a.locals &&
    (a.traps === b.traps || b.traps.every((trap) => a.traps.includes(trap)));
  if (agree && cwd === a.cwd && sameValues(parameters, a.parameters)) return a;
  const traps = [...new Set([...a.traps, ...b.traps])];
  return { ...a, cwd, parameters, functions, fixed, locals, traps, folders, exitsOnError, traces, verbose };
}

function joinValues(a: readonly string[], b: readonly string[]): readonly string[] {
  if (sameValues(a, b)) return a;
  const all = [...a, ...b];
  if (a.length > 1 || b.length > 1) return anyElements(all);
  const isToken = (value: string): boolean => /^\d+$/.test(value) || value === TOKEN;
  return [all.length === 2 && all.every(isToken) ? TOKEN : derivedFrom(...all)];
}

function sameValues(a: readonly string[], b: readonly string[]): boolean {
  return a === b || (a.length === b.length && a.every((value, index) => value === b[index]));
}

function joinVariables(a: Variable | undefined, b: Variable | undefined): Variable | undefined {
  if (a === b) return a;
  const [left = false, right = false] = [a?.exported, b?.exported];
  const joined = joinValues(a?.values ?? [UNKNOWN], b?.values ?? [UNKNOWN]);
  // In zsh, `$x[1]` is a character of the one and an element of the other.
  const values = a?.mayBeArray !== b?.mayBeArray && joined.length === 1 ? [derivedFrom(...joined)] : joined;
  return { values, exported: left === right ? left : 'maybe', mayBeArray: Boolean(a?.mayBeArray || b?.mayBeArray) };
}

/** Returns `a` itself if it already covers both. */
function joinLocals(a: Local | undefined, b: Local | undefined): Local | undefined {
  const outer = a && b ? joinVariables(a.outer, b.outer) : (a ?? b)?.outer;
  const isSure = Boolean(a?.isSure && b?.isSure);
  return a?.isSure === isSure && isSame(a.outer, outer) ? a : { outer, isSure };
}

function isSame(a: Variable | undefined, b: Variable | undefined): boolean {
  if (!a || !b) return a === b;
  return a.exported === b.exported && a.mayBeArray === b.mayBeArray && sameValues(a.values, b.values);
}
