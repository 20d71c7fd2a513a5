import type { Secret } from './candidates.ts';
import { CUT } from './edits.ts';
import defer * as secretFields from './fields.ts';
import { mayBeCommand, mayNameSecret } from './prefilter.ts';

const DEEPEST = 8;
/** What a value costs of a budget besides its text. */
const VALUE_COST = 8;
/** Fields that only talk about a call. */
const REMARKS = ['description', 'prompt'];

/** What takes the place of each string of a JSON value. */
export interface Cleaner {
  /** `given` are secrets that the text's surroundings point out. With `acts`, the text is part of what a call does. */
  text(text: string, limit: number, given: readonly Secret[], acts: boolean): string;
  /** For a field that is a secret as a whole. */
  secret(value: string): string;
}

/** Whether `cleanJson` reaches every part of a value. */
export function fitsDepth(item: unknown, depth = 0): boolean {
  if (typeof item !== 'object' || item === null) return true;
  return depth < DEEPEST && Object.values(item).every((part) => fitsDepth(part, depth + 1));
}

/** A copy of a value, which may be the input of `tool`, with about `limit` characters in all. */
export function cleanJson(root: unknown, limit: number, tool: string, cleaner: Cleaner): unknown {
  let room = limit;

  function cleanText(text: string, given: readonly Secret[], acts: boolean): string {
    const kept = cleaner.text(text, Math.max(room, 0), given, acts);
    room -= kept.length;
    return kept;
  }

  /** `path` holds the tool's name and those of the fields around the parts, and `program` the `command` beside them. */
  function cleanParts(parts: object, path: readonly string[], program?: unknown): unknown {
    const isList = Array.isArray(parts);
    const inArguments =
      isList && mayBeCommand(parts, program) ? secretFields.secretsInArguments(parts, program) : undefined;
    const mayBeNamed = mayNameSecret(isList ? [] : parts, path);
    return withinRoom(parts, (key, name) => {
      const item: unknown = Reflect.get(parts, key);
      if (typeof item === 'object' && item !== null)
        return path.length < DEEPEST ? cleanParts(item, [...path, name], Reflect.get(parts, 'command')) : CUT;
      if (mayBeNamed && secretFields.isSecretField(parts, key, path)) return cleaner.secret(String(item).trim());
      if (typeof item !== 'string') return item;
      return cleanText(item, inArguments?.get(Number(key)) ?? [], !REMARKS.includes(name));
    });
  }

  function withinRoom(parts: object, clean: (key: string | number, name: string) => unknown): unknown {
    const kept: [string, unknown][] = [];
    for (const key of Array.isArray(parts) ? parts.keys() : Object.keys(parts)) {
      if (room <= 0) {
        kept.push([CUT, CUT]);
        break;
      }
      const name = typeof key === 'string' ? key : '';
      room -= name ? 2 * VALUE_COST : VALUE_COST;
      kept.push([cleanText(name, [], false), clean(key, name)]);
    }
    return Array.isArray(parts) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }

  if (typeof root === 'string') return cleanText(root, [], true);
  return typeof root === 'object' && root !== null ? cleanParts(root, [tool]) : root;
}
