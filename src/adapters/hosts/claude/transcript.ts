import { join } from 'node:path';
import defer * as timers from 'node:timers/promises';
import type { PastCall, Transcript, Turn } from '../../../core/conversation.ts';
import { isRecord } from '../../../core/read-call.ts';
import { toPortable } from '../../../platform/locations.ts';
import { readRows } from '../rows.ts';

interface Row {
  readonly type?: string;
  readonly cwd?: unknown;
  readonly promptSource?: string;
  readonly origin?: { readonly kind?: string };
  readonly isMeta?: boolean;
  readonly isSidechain?: boolean;
  readonly isCompactSummary?: boolean;
  readonly message?: { readonly content?: unknown };
  readonly attachment?: { readonly type?: string; readonly prompt?: unknown; readonly origin?: Row['origin'] };
  readonly toolUseResult?: { readonly answers?: unknown };
  readonly toolDenialKind?: string;
  readonly toolDenialByPerson?: boolean;
  readonly permissionDecision?: { readonly decision?: string; readonly source?: string };
  readonly userFeedback?: unknown;
}

type Block = Readonly<Record<string, unknown>>;

interface Whereabouts {
  readonly file: string;
  /** The call to wait for. Once its row is there, so is an answer or a refusal that came just before. */
  readonly callId?: string;
  readonly agentId?: string;
}

/** The file is written a moment after the hook starts. */
const LAG_PAUSES_MS = [100, 200, 400];
const LOOKING_TOOLS = ['Read', 'Grep', 'Glob', 'LS'];

/** The session's turns, followed by those of the subagent that makes the call. */
export function claudeTranscript({ file, callId, agentId }: Whereabouts): Transcript {
  // A subagent's call is in a file of its own.
  const awaited = agentId ? undefined : callId;
  return async (signal) => {
    let main = await readTurns(file, signal);
    for (const pause of LAG_PAUSES_MS) {
      if (!awaited || main.ids.has(awaited)) break;
      await timers.setTimeout(pause, undefined, { signal });
      main = await readTurns(file, signal);
    }
    if (!agentId || !/^[\w-]+$/.test(agentId)) return main.turns;
    const own = await readTurns(join(file.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}.jsonl`), signal);
    return [...main.turns, ...own.turns.filter(({ kind }) => kind !== 'message')];
  };
}

/** `ids` are those of the calls that the file holds so far. */
async function readTurns(file: string, signal: AbortSignal): Promise<{ turns: Turn[]; ids: Set<unknown> }> {
  const turns: Turn[] = [];
  const ids = new Set<unknown>();
  const open = new Map<unknown, PastCall>();
  for await (const row of readRows<Row>(file, signal)) {
    turns.push(...messageIn(row));
    for (const block of blocksOf(row.message?.content)) {
      if (row.type === 'assistant' && block.type === 'tool_use') {
        open.set(block.id, callIn(block, row));
        ids.add(block.id);
      }
      const call = row.type === 'user' && block.type === 'tool_result' && open.get(block.tool_use_id);
      if (!call) continue;
      open.delete(block.tool_use_id);
      turns.push(...outcomeOf(call, block, row));
    }
  }
  return { turns, ids };
}

export function blocksOf(content: unknown): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

function callIn({ name, input }: Block, { cwd }: Row): PastCall {
  return {
    tool: String(name),
    input: isRecord(input) ? input : {},
    cwd: typeof cwd === 'string' ? toPortable(cwd) : undefined,
  };
}

/** What was typed, at the prompt or during a turn, or given to a headless run. */
function messageIn(row: Row): Turn[] {
  const { type, origin, promptSource, attachment } = row;
  if (row.isMeta || row.isSidechain || row.isCompactSummary) return [];
  const isPrompt = type === 'user' && (origin ? origin.kind === 'human' : promptSource === 'sdk');
  const isQueued = attachment?.type === 'queued_command' && attachment.origin?.kind === 'human';
  if (!isPrompt && !isQueued) return [];
  const blocks = blocksOf(isQueued ? attachment.prompt : row.message?.content);
  const text = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
  return text === '' ? [] : [{ kind: 'message', text: asTyped(text) }];
}

/** A slash command is stored as tags. */
function asTyped(text: string): string {
  const name = text.startsWith('<command-') && text.match(/<command-name>([^<]*)</)?.[1];
  if (!name) return text;
  const opened = text.slice(0, Math.max(text.lastIndexOf('</command-args>'), 0));
  return `${name} ${opened.match(/<command-args>(.*)/s)?.[1] ?? ''}`.trim();
}

/** A call stopped by a hook, a rule or an unanswered prompt is not a refusal, although its row may say "user-rejected". */
function outcomeOf(call: PastCall, result: Block, row: Row): Turn[] {
  const { decision, source } = row.permissionDecision ?? {};
  if (row.toolDenialByPerson === true || source === 'user_reject')
    return [{ kind: 'refusal', call, text: typeof row.userFeedback === 'string' ? row.userFeedback : undefined }];
  const hasRun = !row.toolDenialKind && (decision === undefined ? result.is_error !== true : decision === 'accept');
  if (!hasRun || LOOKING_TOOLS.includes(call.tool)) return [];
  if (call.tool !== 'AskUserQuestion') return [{ kind: 'call', call }];

  const answers = row.toolUseResult?.answers;
  // The tool's input has a field for the answers, which the agent or a hook could fill in.
  if (!source?.startsWith('user') || 'answers' in call.input || !isRecord(answers)) return [];
  return Object.entries(answers).map(([question, text]) => ({ kind: 'answer', question, text: String(text) }));
}
