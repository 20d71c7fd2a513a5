import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { LIMITS } from '../../core/limits.ts';
import { isRecord } from '../../core/read-call.ts';
import { MIB } from '../../core/text/units.ts';
import { inspect, inspectTarget } from '../../platform/files.ts';

export const BYTE_ORDER_MARK = '\uFEFF';

/** The text of a host's settings file, without a byte order mark; `undefined` if there is none. Other faults throw. */
export function readSettingsText(file: string): string | undefined {
  return withoutMark(readAsSaved(file));
}

export function withoutMark(text: string | undefined): string | undefined {
  return text?.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

export function readAsSaved(file: string): string | undefined {
  if (!inspect(file)) return undefined;
  const stats = inspectTarget(file);
  if (!stats) throw new Error(`${file} is a link that leads nowhere`);
  if (!stats.isFile()) throw new Error(`${file} is not a regular file`);
  if (stats.size > LIMITS.payloadBytes) throw new Error(`${file} is over ${LIMITS.payloadBytes / MIB} MiB`);
  const bytes = readFileSync(file);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not saved as UTF-8`);
  }
}

/** What a host takes beyond strict JSON. Most would drop a file with a comment in it. */
interface Leniency {
  readonly takesComments?: boolean;
  readonly takesTrailingCommas?: boolean;
}

/** Reads JSON as a host does. A blank file is an empty object. */
export function parseSettings(file: string, text: string, leniency: Leniency = {}): Record<string, unknown> {
  if (text.trim() === '') return {};
  const errors: ParseError[] = [];
  const options = { disallowComments: !leniency.takesComments, allowTrailingComma: leniency.takesTrailingCommas };
  const tree = parseTree(text, errors, options);
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const isTrailing = /[\]}]/.test(text.charAt(first.offset)) && text.slice(0, first.offset).trimEnd().endsWith(',');
    const fault = isTrailing ? 'trailing comma' : printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`${file}:${line} is not plain JSON (${fault.toLowerCase()})`);
  }
  const value: unknown = tree && structuredClone(getNodeValue(tree));
  if (!isRecord(value)) throw new Error(`${file} does not hold a JSON object`);
  return value;
}

/** Checks a folder that a variable may have named. */
export function settingsFolder(folder: string): string {
  if (!isAbsolute(folder)) throw new Error(`The settings folder must be an absolute path, and is "${folder}".`);
  return folder;
}

export function valueAt(settings: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), settings);
}
