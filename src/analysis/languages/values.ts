import { derivedFrom, UNKNOWN } from '../../core/text/holes.ts';
import { KIB } from '../../core/text/units.ts';
import type { Command } from '../engine/command.ts';
import type { NodeOf } from './tree.ts';

/** Every value that an expression may have. It is empty as long as nothing is known to reach the expression. */
export type Value = readonly Item[];

export type Item =
  /** A string with holes. One that is nothing but holes stands for plain data of any type. */
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'constant'; readonly text: string }
  | Api
  | Collection
  | Closure;

/** A part of a library, by its qualified name. `pathlib.Path()` is an instance, and `subject` the path that it holds. */
export interface Api {
  readonly kind: 'api';
  readonly name: string;
  readonly subject?: string | undefined;
}

/** A list, a record, a module or a class together with its instances. */
export interface Collection {
  readonly kind: 'list' | 'record' | 'class';
  readonly id: number;
  /** The items of a list are named by their positions. */
  readonly fields: Map<string, Cell>;
  /** What it may also hold, under any key or at any position. */
  readonly rest: Cell;
}

export interface Closure {
  readonly kind: 'function';
  readonly id: number;
  readonly node: NodeOf<'function'>;
  readonly scope: LexicalScope;
}

/** A place that holds all the values that were ever put into it. */
export class Cell {
  readonly items = new Map<string, Item>();
  /** The last pass in which it was read. */
  readIn = 0;
}

export interface Arguments {
  readonly positional: readonly Value[];
  readonly named: ReadonlyMap<string, Value>;
  /** What further arguments may hold, if their number or names are not known. */
  readonly more?: Value | undefined;
}

/** Past this many, the alternatives of a value are merged into a hole. */
export const MAX_ALTERNATIVES = 64;
const MAX_TEXT = 64 * KIB;

export const NULL: Value = [{ kind: 'constant', text: 'null' }];
export const DATA: Value = [{ kind: 'text', text: UNKNOWN }];

export function texts(...all: readonly string[]): Value {
  return all.map((text) => ({ kind: 'text', text: text.length > MAX_TEXT ? derivedFrom(text) : text }));
}

export function api(name: string, subject?: string): Value {
  return [{ kind: 'api', name, subject }];
}

export function positional(...values: readonly Value[]): Arguments {
  return { positional: values, named: new Map() };
}

/** What the arguments hold, leaving out those before a position. */
export function allOf(args: Arguments, from = 0): Value {
  return union(...args.positional.slice(from), ...args.named.values(), args.more ?? []);
}

export function isCollection(item: Item): item is Collection {
  return 'fields' in item;
}

export function isNull(item: Item): boolean {
  return item.kind === 'constant' && item.text === 'null';
}

export function keyOf(item: Item): string {
  if ('id' in item) return `#${item.id}`;
  return item.kind === 'api' ? `@${item.name} ${item.subject}` : `${item.kind} ${item.text}`;
}

export function signatureOf(values: Iterable<Value>): string {
  return JSON.stringify([...values].map((value) => value.map(keyOf)));
}

export function union(...values: readonly Value[]): Value {
  const items: Item[] = [];
  for (const value of values) for (const item of value) items.push(item);
  if (items.length < 2) return items;
  const distinct = new Map<string, Item>();
  for (const item of items) distinct.set(keyOf(item), item);
  return [...distinct.values()];
}

/** Every way to pick one text from each list. If there are too many, the later lists are merged into holes. */
export function combinations(lists: readonly (readonly string[])[]): string[][] {
  let rows: string[][] = [[]];
  for (const list of lists) {
    const picks = rows.length * list.length > MAX_ALTERNATIVES ? [derivedFrom(...list)] : list;
    if (picks.length === 1) for (const row of rows) row.push(...picks);
    else rows = rows.flatMap((row) => picks.map((pick) => [...row, pick]));
  }
  return rows;
}

/** One source text under analysis. */
export interface Module {
  /** The command that its effects belong to, which knows whether the text is committed. */
  readonly command: Command;
  /** Absolute; `undefined` for inline code. */
  readonly path: string | undefined;
  readonly boundNames: ReadonlySet<string>;
}

/**
 * One evaluation of a block that may or may not run. While the region is open, the statements evaluated in it so far
 * have certainly run.
 */
export interface Region {
  open: boolean;
  /** The code has surely returned, thrown or exited, so the rest of the region does not run. */
  isLeft?: boolean;
  /** The nearest enclosing loop or function. Inside one, code that comes later in the source may already have run. */
  readonly repeat: object;
}

export class Variable extends Cell {
  latest: { readonly value: Value; readonly region: Region } | undefined;
  /** The outermost region that has assigned the variable. */
  home: Region | undefined;
  /** It is set from elsewhere, at times that cannot be told. */
  shared = false;

  get isSurelySet(): boolean {
    return this.home?.open ?? false;
  }

  /** The value of the latest assignment, if that is the only one that can reach code in the region. */
  certainIn(region: Region): Value | undefined {
    const { latest } = this;
    return !this.shared && latest?.region.open && latest.region.repeat === region.repeat ? latest.value : undefined;
  }
}

export class LexicalScope {
  readonly variables = new Map<string, Variable>();
  readonly module: Module;
  private readonly parent: LexicalScope | undefined;
  private readonly isClass: boolean;

  constructor(module: Module, parent?: LexicalScope, isClass = false) {
    this.module = module;
    this.parent = parent;
    this.isClass = isClass;
  }

  variable(name: string): Variable {
    const variable = this.variables.get(name) ?? new Variable();
    this.variables.set(name, variable);
    return variable;
  }

  /** The variables that a name may mean here, from the innermost to the first that is surely set. */
  candidates(name: string): Variable[] {
    const found: Variable[] = [];
    for (let scope: LexicalScope | undefined = this; scope && !found.at(-1)?.isSurelySet; scope = scope.parent) {
      if (scope === this || !scope.isClass || name === 'this') found.push(scope.variable(name));
    }
    return found;
  }
}
