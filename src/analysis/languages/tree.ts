/**
 * The common syntax tree that every language is lowered (translated) to. It keeps what decides where values flow, and
 * drops the rest.
 */
export type Node =
  | { readonly kind: 'text'; readonly text: string }
  /** A number, `true`, `false` or `null`. */
  | { readonly kind: 'constant'; readonly text: string }
  | { readonly kind: 'name'; readonly name: string }
  /** A part of the standard library, whatever the code has called its own variables. */
  | { readonly kind: 'api'; readonly name: string }
  | { readonly kind: 'member'; readonly object: Node; readonly name: string }
  | { readonly kind: 'index'; readonly object: Node; readonly key: Node }
  | { readonly kind: 'call'; readonly callee: Node; readonly args: readonly Node[]; readonly named?: readonly Field[] }
  | { readonly kind: 'spread'; readonly value: Node }
  | { readonly kind: 'list'; readonly items: readonly Node[] }
  | { readonly kind: 'record'; readonly fields: readonly Field[] }
  | { readonly kind: 'template'; readonly parts: readonly Node[] }
  | { readonly kind: 'operator'; readonly operator: string; readonly left: Node; readonly right: Node }
  /** Any one of the options, of which each may or may not run. */
  | { readonly kind: 'either'; readonly options: readonly Node[] }
  /** One of two branches, chosen by the condition. */
  | { readonly kind: 'if'; readonly condition: Node; readonly yes: Node; readonly no: Node }
  /** A short-circuit operator such as `||`: the left value if that decides the result, and else the right one. */
  | {
      readonly kind: 'otherwise';
      readonly unless: 'true' | 'false' | 'present';
      readonly left: Node;
      readonly right: Node;
    }
  /** Whether a value is one of the elements of a list. */
  | { readonly kind: 'among'; readonly value: Node; readonly list: Node }
  /** Nothing after it in its block runs. */
  | { readonly kind: 'leave' }
  /** Runs in order, and has the value of the last step. */
  | { readonly kind: 'steps'; readonly steps: readonly Node[] }
  /** Runs any number of times. Its value is a list of the values of its body. */
  | { readonly kind: 'loop'; readonly body: Node; readonly over?: Iteration }
  /** `outer` sets a variable that is declared elsewhere. Inside a target, this node gives a default. */
  | { readonly kind: 'assign'; readonly target: Node; readonly value: Node; readonly outer?: boolean }
  | { readonly kind: 'function'; readonly parameters: readonly Parameter[]; readonly body: Node }
  /** The variables that its body sets are its members, and `this` is the class itself. */
  | { readonly kind: 'class'; readonly bases: readonly Node[]; readonly body: Node }
  | { readonly kind: 'return'; readonly value: Node }
  | { readonly kind: 'unknown'; readonly what: string };

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** Without a key, all the fields of the value are spread. */
export interface Field {
  readonly key?: Node;
  readonly value: Node;
}

interface Iteration {
  readonly target: Node;
  readonly source: Node;
  readonly outer: boolean;
}

export interface Parameter {
  readonly target: Node;
  readonly fallback?: Node | undefined;
  /** It takes the remaining positional or named arguments. */
  readonly gathers?: 'positional' | 'named' | undefined;
}

export const NOTHING: Node = { kind: 'constant', text: 'null' };

export const LEAVE: Node = { kind: 'leave' };
const TRUE: Node = { kind: 'constant', text: 'true' };
const FALSE: Node = { kind: 'constant', text: 'false' };

export const when = (condition: Node, yes: Node, no: Node = NOTHING): Node => ({ kind: 'if', condition, yes, no });
export const not = (value: Node): Node => when(value, FALSE, TRUE);
export const equals = (value: Node, ...items: Node[]): Node => ({
  kind: 'among',
  value,
  list: { kind: 'list', items },
});
export const text = (value: string): Node => ({ kind: 'text', text: value });
export const name = (value: string): Node => ({ kind: 'name', name: value });
export const member = (object: Node, key: string): Node => ({ kind: 'member', object, name: key });
export const steps = (...all: Node[]): Node => ({ kind: 'steps', steps: all });
export const either = (...options: Node[]): Node => ({ kind: 'either', options });
export const assign = (target: Node, value: Node, outer = false): Node => ({ kind: 'assign', target, value, outer });
export const unknown = (what: string): Node => ({ kind: 'unknown', what });

export function callApi(api: string, ...args: Node[]): Node {
  return { kind: 'call', callee: { kind: 'api', name: api }, args };
}

/** Evaluates the parts, and gives a boolean that reveals nothing about them, as a comparison does. */
export function test(...parts: Node[]): Node {
  return steps(...parts, either(TRUE, FALSE));
}

export function forEach(target: Node, source: Node, body: Node, outer = false): Node {
  return { kind: 'loop', over: { target, source, outer }, body };
}

/** The variable or member that an expression ends in, as the code spells it; empty if it is neither. */
export function lastName(node: Node): string {
  if (node.kind === 'index') return node.key.kind === 'text' ? node.key.text : '';
  return node.kind === 'name' || node.kind === 'member' ? node.name.replace(/ .*/, '') : '';
}

/** Every name that is assigned anywhere in a tree, in any scope. */
export function boundNames(tree: unknown, names = new Set<string>(), isTarget = false): Set<string> {
  if (typeof tree !== 'object' || tree === null) return names;
  const node = tree as Node;
  if (isTarget && node.kind === 'name') names.add(node.name);
  const binds = isTarget && node.kind !== 'member' && node.kind !== 'index';
  const passesOn = binds && node.kind !== 'assign';
  if (Array.isArray(tree)) for (const child of tree) boundNames(child, names, passesOn);
  else for (const key in tree) boundNames(tree[key as keyof object], names, passesOn || key === 'target');
  return names;
}
