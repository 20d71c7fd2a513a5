import { constants, readSync } from 'node:fs';
import type { Transcript, Turn } from '../../../core/conversation.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { KIB } from '../../../core/text/units.ts';
import { attempt, withFile } from '../../../platform/files.ts';
import { text } from '../protocol.ts';
import { readRows } from '../rows.ts';

interface Row {
  readonly type?: string;
  readonly payload?: {
    readonly cwd?: unknown;
    readonly role?: string;
    readonly content?: readonly { readonly text?: unknown }[];
    readonly internal_chat_message_metadata_passthrough?: { readonly content_item_kinds?: readonly string[] };
  };
}

/** The first row also holds the model's instructions. */
const FIRST_ROW_BYTES = 256 * KIB;

/** The folder that the session began in, from the first row of its transcript. */
export function startingFolder(file: string): string | undefined {
  const head = Buffer.allocUnsafe(FIRST_ROW_BYTES);
  const length = attempt(() => withFile(file, constants.O_RDONLY, (open) => readSync(open, head))) ?? 0;
  const end = head.subarray(0, length).indexOf('\n');
  const { type, payload }: Row = attempt(() => JSON.parse(decodeText(head.subarray(0, Math.max(end, 0))))) ?? {};
  return type === 'session_meta' ? text(payload?.cwd) : undefined;
}

/** The person's messages. The rows of calls do not say whether they ran, so they are left out. */
export function codexTranscript(file: string): Transcript {
  return async (signal) => {
    const turns: Turn[] = [];
    for await (const row of readRows<Row>(file, signal)) {
      const typed = attempt(() => typedIn(row));
      if (typed) turns.push({ kind: 'message', text: typed });
    }
    return turns;
  };
}

function typedIn({ type, payload }: Row): string | undefined {
  if (type !== 'response_item' || payload?.role !== 'user') return undefined;
  const kinds = payload.internal_chat_message_metadata_passthrough?.content_item_kinds;
  return payload.content?.flatMap((item, index) => (kinds?.[index] === 'user.text' ? [item.text] : [])).join('\n');
}
