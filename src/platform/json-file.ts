import { attempt, inspect, readTextFile, writeAtomically } from './files.ts';
import type { Shape } from './shape.ts';

/** One of the two ways to store a record: a JSON file of its own, replaced atomically. The other is `json-lines.ts`. */

interface JsonFile<Value> {
  /** `undefined` if there is no such file. */
  read(path: string): Value | undefined;
  write(path: string, value: Value): void;
}

interface Options {
  readonly maxBytes: number;
  /** For a file that is unreadable, too large or does not fit its shape. `ignore` reads it as missing. */
  readonly ifDamaged: 'ignore' | 'throw';
}

/** Declares a kind of file. */
export function jsonFile<Value>(fits: Shape<Value>, { maxBytes, ifDamaged }: Options): JsonFile<Value> {
  return {
    read(path) {
      const mustRead = ifDamaged === 'throw' && inspect(path) !== undefined;
      const value = readJson(path, maxBytes);
      if (fits(value)) return value;
      if (mustRead) throw new Error(`${path} is damaged or of a later version`);
      return undefined;
    },
    write: (path, value) => writeAtomically(path, `${JSON.stringify(value)}\n`),
  };
}

/** The value of any JSON file; `undefined` if it cannot be read. */
export function readJson(path: string, maxBytes: number): unknown {
  const text = readTextFile(path, maxBytes);
  return text === undefined ? undefined : attempt(() => JSON.parse(text) ?? undefined);
}
