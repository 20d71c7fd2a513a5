import { derivedFrom, TOKEN, UNKNOWN } from '../../model/text.ts';
import type { Block } from './syntax.ts';

/** What a pipeline carries. A file's path may be a pattern, and then stands for every match. */
export type Item = string | Block | { readonly kind: 'file'; readonly path: string } | Table;

/** A hashtable. Every variable that holds it sees a change. */
export interface Table {
  readonly kind: 'table';
  readonly entries: Map<string, Value>;
  /** A hole that stands for all that it holds. */
  summary: string;
}

export type Value = readonly Item[];

export const TRUE = 'True';

export function textOf(item: Item): string {
  if (typeof item === 'string') return item;
  if (item.kind === 'file') return item.path;
  return item.kind === 'block' ? UNKNOWN : item.summary;
}

/** A value as it stands inside a string. */
export function joined(value: Value, separator = ' '): string {
  return value.map(textOf).join(separator);
}

export function isBlock(item: Item): item is Block {
  return typeof item !== 'string' && item.kind === 'block';
}

export function isNumber(item: Item): boolean {
  return typeof item === 'string' && (item === TOKEN || /^\d+$/.test(item));
}

/** An unknown value that is computed from the given ones. */
export function derived(...values: readonly (Value | undefined)[]): Value {
  return [derivedFrom(values.map((value) => joined(value ?? [])).join(''))];
}
