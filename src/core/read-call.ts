import { BATCH, type Call, type Site, type ToolUse } from './call.ts';
import { LIMITS } from './limits.ts';
import { PLATFORMS, type Platform, portablePath, resolvePath } from './paths/path.ts';
import { decodeText } from './text/decode.ts';
import { withoutHoles } from './text/holes.ts';
import { MIB } from './text/units.ts';
import { badInput, internalError, type Verdict } from './verdict.ts';

/** Input that is not a valid call. The message names the cause. */
export class BadInput extends Error {}

/** The required field of `input` for each well-known tool. */
export const MAIN_FIELDS: ReadonlyMap<string, string> = new Map([
  ['Bash', 'command'],
  ['PowerShell', 'command'],
  ['Read', 'file_path'],
  ['Write', 'file_path'],
  ['Edit', 'file_path'],
  ['MultiEdit', 'file_path'],
  ['NotebookEdit', 'notebook_path'],
  ['WebFetch', 'url'],
  ['WebSearch', 'query'],
  ['Glob', 'pattern'],
  ['Grep', 'pattern'],
]);

const WINDOWS_PATH = /^(?:[a-z]:[/\\]|\\\\)/i;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a hook payload or a line of a batch. */
export function readJsonObject(bytes: Uint8Array): Record<string, unknown> {
  if (bytes.length > LIMITS.payloadBytes)
    throw new BadInput(`it is over the limit of ${LIMITS.payloadBytes / MIB} MiB`);
  const text = decodeText(bytes);
  if (text.trim() === '') throw new BadInput('it is empty');
  const value = parseJson(text);
  if (!isRecord(value)) throw new BadInput('it is not a JSON object');
  return value;
}

/** The parser's own message is left out: it quotes the input, which may hold a secret. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new BadInput('it is not valid JSON in UTF-8');
  }
}

/**
 * Validates outside input in the documented form, and turns it into a call. Other keys are ignored, and the workspace
 * defaults to `cwd`.
 */
export function readCall(value: unknown, defaults: Pick<Site, 'home' | 'platform'>): Call {
  if (!isRecord(value)) throw new BadInput('it is not a JSON object');
  const { tool, input } = readUse(value);
  const cwd = textAt(value, 'cwd');
  const [home, workspace, named] = ['home', 'workspace', 'platform'].map((key) =>
    value[key] === undefined || value[key] === null ? undefined : textAt(value, key),
  );
  const platform = named === undefined ? (WINDOWS_PATH.test(cwd) ? 'win32' : defaults.platform) : readPlatform(named);
  for (const part of tool === BATCH ? readParts(input.calls) : [{ tool, input }]) requireMainField(part);

  const folder = (key: string, path: string): string => {
    if (!portablePath(path, platform).startsWith('/')) throw new BadInput(`"${key}" must be an absolute path`);
    return resolvePath('/', withoutHoles(path), platform);
  };
  return {
    tool,
    input,
    platform,
    cwd: folder('cwd', cwd),
    home: folder('home', home ?? defaults.home),
    workspace: folder('workspace', workspace ?? cwd),
  };
}

// These checks are written by hand: a schema library would be the largest thing that a routine call loads, after the
// shell parser.

function textAt(fields: Record<string, unknown>, key: string): string {
  const text = fields[key];
  if (typeof text === 'string' && text !== '') return text;
  throw wrongField(fields, key, text === '' ? 'must not be empty' : 'must be a string');
}

function wrongField(fields: Record<string, unknown>, key: string, fault: string): BadInput {
  return new BadInput(`"${key}" ${key in fields ? fault : 'is missing'}`);
}

function readUse(fields: Record<string, unknown>): ToolUse {
  const [tool, input] = [textAt(fields, 'tool'), fields.input];
  if (!isRecord(input)) throw wrongField(fields, 'input', 'must be an object');
  return { tool, input };
}

function readPlatform(named: string): Platform {
  const platform = PLATFORMS.find((known) => known === named.trim().toLowerCase());
  if (!platform) throw new BadInput(`"platform" must be one of ${PLATFORMS.join(', ')}`);
  return platform;
}

function readParts(calls: unknown): ToolUse[] {
  if (!Array.isArray(calls) || calls.length === 0 || !calls.every((part) => isRecord(part) && part.tool !== BATCH))
    throw new BadInput('it names no file or other single call');
  if (calls.length > LIMITS.batchCalls)
    throw new BadInput(`it is over the limit of ${LIMITS.batchCalls} files or addresses in one call`);
  return calls.map(readUse);
}

function requireMainField({ tool, input }: ToolUse): void {
  const field = MAIN_FIELDS.get(tool);
  if (field && typeof input[field] !== 'string') throw new BadInput(`the input of ${tool} needs a string "${field}"`);
}

/** The verdict when reading or judging a call throws. */
export function verdictOnFailure(error: unknown): Verdict {
  return error instanceof BadInput ? badInput(error.message) : internalError(error);
}
