import { fileURLToPath } from 'node:url';
import { codexAdapter } from '../../adapters/hosts/codex/adapter.ts';
import { text } from '../../adapters/hosts/protocol.ts';
import { folderOf } from '../../adapters/hosts/translate.ts';
import { BadInput, isRecord, readJsonObject } from '../../core/read-call.ts';
import { quoted } from '../../core/text/words.ts';
import { type RecordedCall, type RowReader, stampOf, type TranscriptRow } from './format.ts';

/** A call as Codex's hook would have shown it. */
interface HookCall {
  readonly name: unknown;
  readonly input: unknown;
  readonly folder?: unknown;
}

const SHELL_TOOLS: readonly unknown[] = ['exec_command', 'shell', 'shell_command'];
const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;
/** The tool that runs a script of calls. Each of those leaves a row when it ends, whose id has this start. */
const SCRIPT = { tool: 'exec', id: 'exec-' };

/** Codex's transcripts, whose fields it does not document. */
export function codexRows(): RowReader {
  let [cwd, workspace]: (string | undefined)[] = [];
  let isScriptSilent = false;

  function callIn(payload: TranscriptRow): HookCall | 'opaque' | undefined {
    const { type, name, item } = payload;
    if (type === 'function_call') return functionCall(payload);
    if (type === 'custom_tool_call' && name !== SCRIPT.tool) return { name, input: { command: payload.input } };
    if (type === 'custom_tool_call') isScriptSilent = true;
    if (type === 'custom_tool_call_output' && isScriptSilent) {
      isScriptSilent = false;
      return 'opaque';
    }
    const inner = type === 'item_completed' && isRecord(item) ? scriptedCall(item) : undefined;
    if (inner) isScriptSilent = false;
    return inner;
  }

  return ({ type, payload, timestamp }) => {
    if (!isRecord(payload)) return [];
    cwd = folderIn(type, payload) ?? cwd;
    workspace ??= cwd;
    const found = callIn(payload);
    if (found === undefined) return [];
    if (found === 'opaque') return [found];
    const stamp = stampOf(isRecord(payload.item) ? payload.item.id : payload.call_id, timestamp);
    return [{ ...sightingOf(found, cwd, workspace), stamp }];
  };
}

function folderIn(type: unknown, { cwd, role, content }: TranscriptRow): string | undefined {
  if (type === 'session_meta' || type === 'turn_context') return text(cwd);
  const [first] = role === 'user' && Array.isArray(content) ? content : [];
  return text(first?.text)?.match(/^<environment_context>\s*<cwd>([^<]+)<\/cwd>/)?.[1];
}

function functionCall({ name, namespace, arguments: encoded }: TranscriptRow): HookCall | 'opaque' | undefined {
  const input = readJsonObject(Buffer.from(String(encoded)));
  if (SHELL_TOOLS.includes(name)) return shellCall(input.cmd ?? input.command, input.workdir);
  // No hook sees what is typed into a process. Without characters, the tool only waits for output.
  if (name === 'write_stdin') return input.chars ? 'opaque' : undefined;
  return { name: text(namespace)?.startsWith('mcp__') ? `${namespace}__${name}` : name, input };
}

function scriptedCall(item: TranscriptRow): HookCall | undefined {
  if (!text(item.id)?.startsWith(SCRIPT.id)) return undefined;
  const { type, command, cwd, changes, server, tool } = item;
  if (type === 'CommandExecution')
    return shellCall(command, text(cwd)?.startsWith('file:') ? fileURLToPath(String(cwd)) : cwd);
  if (type === 'FileChange' && isRecord(changes)) return { name: 'apply_patch', input: { command: patchOf(changes) } };
  return type === 'McpToolCall' ? { name: `mcp__${server}__${tool}`, input: item.arguments } : undefined;
}

function shellCall(given: unknown, folder: unknown): HookCall {
  if (!Array.isArray(given)) return { name: 'Bash', input: { command: given }, folder };
  const words = given.map(String);
  const [program = '', flag = '', line] = words;
  const isLine = words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag);
  return { name: 'Bash', input: { command: isLine ? line : words.map(quoted).join(' ') }, folder };
}

/** The patch that makes these changes. */
function patchOf(changes: TranscriptRow): string {
  const parts = Object.entries(changes).flatMap(([path, change]) => {
    const { type, content, unified_diff: diff, move_path: movedTo }: TranscriptRow = Object(change);
    const linesOf = (body: unknown): string[] => text(body)?.replace(/\n$/, '').split('\n') ?? [];
    if (type === 'add') return [`*** Add File: ${path}`, ...linesOf(content).map((line) => `+${line}`)];
    if (type === 'delete') return [`*** Delete File: ${path}`];
    const hunks = linesOf(diff).map((line) => (line.startsWith('@@') ? '@@' : line));
    return [`*** Update File: ${path}`, ...(movedTo ? [`*** Move to: ${movedTo}`] : []), ...hunks];
  });
  return ['*** Begin Patch', ...parts, '*** End Patch'].join('\n');
}

/** The adapter translates, so that a call is judged here as it is in a session. */
function sightingOf({ name, input, folder }: HookCall, cwd?: string, workspace?: string): RecordedCall {
  const payload = { hook_event_name: 'PreToolUse', tool_name: name, tool_input: input, cwd: folderOf(cwd, folder) };
  const event = codexAdapter.read(payload, { home: '', env: {} });
  if (event.kind !== 'call') throw new BadInput('it is no call');
  return { call: { ...Object(event.call), workspace }, typesUnseen: event.origin.typesUnseen };
}
