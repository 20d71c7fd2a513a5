import { join } from 'node:path';
import type { Transcript, Turn } from '../../../core/conversation.ts';
import { text } from '../protocol.ts';
import { readRows, readValue } from '../rows.ts';
import defer * as settingsFile from '../settings-file.ts';

interface Row {
  readonly type?: string;
  readonly timestamp?: string;
  /** Set in a subagent's rows. */
  readonly agentId?: string;
  readonly data?: {
    readonly content?: unknown;
    /** Set if a schedule, an agent or Copilot CLI itself wrote the message. */
    readonly source?: unknown;
    readonly output?: { readonly reason?: unknown };
    readonly agentMode?: string;
    readonly newMode?: string;
    readonly allowAllPermissionMode?: string;
  };
}

/** `folder` is the one that holds the user's settings. */
interface Whereabouts {
  readonly folder: string;
  readonly session: string;
}

const PROMPTING_MODES = ['interactive', 'plan'];
/** In any other, a model reviews requests for permission. */
const UNASSISTED = ['off', 'on'];

/** The person's messages. A hook that keeps the agent going has its reason stored like one of them. */
export function copilotTranscript(whereabouts: Whereabouts): Transcript {
  return async (signal) => {
    const turns: Turn[] = [];
    const reasons = new Set<unknown>();
    for await (const { type, agentId, data } of rowsOf(whereabouts, signal)) {
      if (type === 'hook.end') reasons.add(text(data?.output?.reason)?.trim());
      const message = type === 'user.message' && !agentId && !data?.source && text(data?.content);
      if (message && !reasons.has(message.trim())) turns.push({ kind: 'message', text: message });
    }
    return turns;
  };
}

/**
 * Whether the terminal interface has the session open, in a mode in which it puts an ask to the person. Any other client
 * might answer by itself. The interface's entry outlives it, so it must be newer than the session's latest start.
 */
export async function isInTerminal(whereabouts: Whereabouts): Promise<boolean> {
  let [started, mode] = [Number.NaN, 'interactive'];
  for await (const { type, timestamp = '', agentId, data = {} } of rowsOf(whereabouts)) {
    if (type === 'session.start' || type === 'session.resume') started = Date.parse(timestamp);
    if (!agentId) mode = data.newMode ?? data.agentMode ?? mode;
    if (!UNASSISTED.includes(data.allowAllPermissionMode ?? 'off')) return false;
  }
  const open = readValue(join(whereabouts.folder, 'open-sessions-state.json'));
  const seen = Date.parse(String(settingsFile.valueAt(open, [whereabouts.session, 'refreshedAt'])));
  return seen >= started && PROMPTING_MODES.includes(mode);
}

function rowsOf({ folder, session }: Whereabouts, signal?: AbortSignal): AsyncGenerator<Row> {
  return readRows(join(folder, 'session-state', session, 'events.jsonl'), signal);
}
