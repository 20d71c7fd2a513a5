import * as v from 'valibot';
import { BATCH, type Call, type Site, type ToolUse } from './call.ts';
import { LIMITS } from './limits.ts';
import { PLATFORMS, portablePath, resolvePath } from './path.ts';
import { withoutHoles } from './text.ts';
import { MIB } from './units.ts';
import { badInput, internalError, type Verdict } from './verdict.ts';

/** Input that is no call. The message names the cause. */
export class BadInput extends Error {}

/** The field of `input` without which a call of each well-known tool means nothing. */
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

const Text = v.pipe(v.string('must be a string'), v.nonEmpty('must not be empty'));
const USE = { tool: Text, input: v.custom<Record<string, unknown>>(isRecord, 'must be an object') };
const PartsSchema = v.pipe(v.array(v.object(USE)), v.nonEmpty());
const CallSchema = v.object(
  {
    ...USE,
    cwd: Text,
    home: v.nullish(Text),
    workspace: v.nullish(Text),
    platform: v.nullish(
      v.pipe(Text, v.trim(), v.toLowerCase(), v.picklist(PLATFORMS, `must be one of ${PLATFORMS.join(', ')}`)),
    ),
  },
  'is missing',
);

const WINDOWS_PATH = /^(?:[a-z]:[/\\]|\\\\)/i;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a hook payload or a line of a batch. */
export function readJsonObject(bytes: Uint8Array): Record<string, unknown> {
  if (bytes.length > LIMITS.payloadBytes)
    throw new BadInput(`it is over the limit of ${LIMITS.payloadBytes / MIB} MiB`);
  const text = new TextDecoder().decode(bytes);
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

/** Makes a call of outside input in the documented form. Other keys are ignored, and the workspace defaults to `cwd`. */
export function readCall(value: unknown, defaults: Pick<Site, 'home' | 'platform'>): Call {
  if (!isRecord(value)) throw new BadInput('it is not a JSON object');
  const parsed = v.safeParse(CallSchema, value);
  if (!parsed.success) throw new BadInput(`"${v.getDotPath(parsed.issues[0])}" ${parsed.issues[0].message}`);

  const { tool, input, cwd, home, workspace } = parsed.output;
  for (const part of tool === BATCH ? readParts(input.calls) : [{ tool, input }]) requireMainField(part);

  const platform = parsed.output.platform ?? (WINDOWS_PATH.test(cwd) ? 'win32' : defaults.platform);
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

function readParts(calls: unknown): ToolUse[] {
  if (!v.is(PartsSchema, calls) || calls.some(({ tool }) => tool === BATCH))
    throw new BadInput('it names no file or other single call');
  if (calls.length > LIMITS.batchCalls)
    throw new BadInput(`it is over the limit of ${LIMITS.batchCalls} files or addresses in one call`);
  return calls;
}

function requireMainField({ tool, input }: ToolUse): void {
  const field = MAIN_FIELDS.get(tool);
  if (field && typeof input[field] !== 'string') throw new BadInput(`the input of ${tool} needs a string "${field}"`);
}

/** The verdict when reading or judging a call throws. */
export function verdictOnFailure(error: unknown): Verdict {
  return error instanceof BadInput ? badInput(error.message) : internalError(error);
}
