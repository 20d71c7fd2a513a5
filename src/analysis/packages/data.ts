import type { ParseError } from 'jsonc-parser';
import defer * as jsonc from 'jsonc-parser';
import { withoutEscapedHoles } from '../../core/text/holes.ts';

/** Safe accessors for parsed files, which may have any shape. */

/** Accepts comments and trailing commas. Throws an error that names the cause. */
export function parseJson(source: string): unknown {
  const text = withoutEscapedHoles(source);
  try {
    return JSON.parse(text);
  } catch {
    if (text.includes('\0')) throw new Error('not UTF-8 text; save it as UTF-8');
    const errors: ParseError[] = [];
    const value = jsonc.parse(text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (!error) return value;
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`not valid JSON: ${jsonc.printParseErrorCode(error.error)} on line ${line}`);
  }
}

export function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

/** The members of an object, or the items of an array. */
export function valuesOf(value: unknown): unknown[] {
  return entriesOf(value).map(([, member]) => member);
}

export function at(value: unknown, ...path: readonly string[]): unknown {
  return path.reduce((outer, key) => (outer as Record<string, unknown> | null | undefined)?.[key], value);
}

export function textAt(value: unknown, ...path: readonly string[]): string | undefined {
  return asText(at(value, ...path));
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function textsOf(value: unknown): string[] {
  return valuesOf(value).filter((item) => typeof item === 'string');
}
