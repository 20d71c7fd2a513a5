import { derivedFrom, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Block } from './syntax.ts';

/** What a pipeline carries. A file's path may be a pattern, and then stands for every match. */
export type Item = string | Block | File | Table;

interface File {
  readonly kind: 'file';
  readonly path: string;
  /** The search for it may have found nothing, and `"$found\*"` is then the root of the drive. */
  readonly mayBeAbsent?: boolean;
}

/** A hashtable. Every variable that holds it sees a change. */
export interface Table {
  readonly kind: 'table';
  readonly entries: Map<string, Value>;
  /** An unknown value that stands for all that it holds. */
  summary: Value;
}

export interface Value extends ReadonlyArray<Item> {
  /** Set for an array such as `@('a')`, which stays one however few items it has. */
  readonly isArray?: boolean;
}

export const TRUE = 'True';
/** An unknown value that is known to be text, and so no file that a cmdlet would open. */
const UNKNOWN_TEXT = `${UNKNOWN} `;

export function textOf(item: Item): string {
  if (typeof item === 'string') return item;
  if (item.kind === 'file') return item.path;
  return item.kind === 'block' ? UNKNOWN : textOf(item.summary[0] ?? UNKNOWN);
}

/** A value as it stands inside a string. */
export function interpolated(value: Value): string {
  return joined(value.map((item) => (isFile(item) && item.mayBeAbsent ? UNKNOWN : item)));
}

/** An item that has come through a pipeline or loop, and so exists. */
export function present(item: Item): Item {
  return isFile(item) ? { ...item, mayBeAbsent: false } : item;
}

/** Marks unknown values as text. */
export function lines(value: Value): Value {
  return value.map((item) => (item === UNKNOWN ? UNKNOWN_TEXT : item));
}

/** The values of a hashtable; nothing for any other item. */
export function heldBy(item: Item): Value {
  return isTable(item) ? [...item.entries.values()].flat() : [];
}

export function joined(value: Value, separator = ' '): string {
  return value.map(textOf).join(separator);
}

export function isBlock(item: Item): item is Block {
  return typeof item !== 'string' && item.kind === 'block';
}

export function isFile(item: Item): item is File {
  return typeof item !== 'string' && item.kind === 'file';
}

export function isTable(item: Item): item is Table {
  return typeof item !== 'string' && item.kind === 'table';
}

function blocksIn(item: Item): Value {
  if (typeof item === 'string' || item.kind === 'file') return [];
  return item.kind === 'block' ? [item] : item.summary.filter(isBlock);
}

export function isNumber(item: Item): boolean {
  return typeof item === 'string' && (item === TOKEN || /^\d+$/.test(item));
}

/** An unknown value that is computed from the given ones. It may be any of their script blocks, so those are kept for a later call to follow. */
export function derived(...values: readonly (Value | undefined)[]): Value {
  const items = values.flatMap((value) => value ?? []);
  return [derivedFrom(joined(items)), ...new Set(items.flatMap(blocksIn))];
}
