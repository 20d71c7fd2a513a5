import { join } from 'node:path';
import type { Transcript } from '../../../core/conversation.ts';
import { text } from '../protocol.ts';
import { readRows, readValue } from '../rows.ts';

type Parts = readonly { readonly text?: unknown }[];

interface Row {
  /** These two fields are in the first row only. */
  readonly kind?: string;
  readonly sessionId?: string;
  readonly id?: string;
  readonly type?: string;
  readonly content?: Parts;
  /** What the turn began with, if the model was sent more or something else. */
  readonly displayContent?: Parts;
}

interface Prompt {
  readonly text: string;
  readonly isTyped: boolean;
}

/** What follows the person's text if that names a file with `@`. */
const FILE_CONTENT = '\n--- Content from referenced files ---';
const CONTEXT = '<session_context>';

export function withoutFiles(prompt: unknown): string | undefined {
  return text(prompt)?.split(FILE_CONTENT)[0];
}

/** What was typed, and the first prompt, which is the one that a headless run was given. */
export function geminiTranscript(file: string): Transcript {
  return async (signal) =>
    (await readPrompts(file, signal))
      .filter(({ isTyped }, index) => isTyped || index === 0)
      .map(({ text }) => ({ kind: 'message', text }));
}

/** Whether the current turn was begun in the terminal interface. */
export async function isInTerminal(file: string): Promise<boolean> {
  return (await readPrompts(file)).at(-1)?.isTyped ?? false;
}

/** The rows give a hook's text to the person too. The log beside them has only what the terminal interface took in. */
async function readPrompts(file: string, signal?: AbortSignal): Promise<Prompt[]> {
  const prompts = new Map<unknown, string>();
  let session: string | undefined;
  for await (const { kind, sessionId, id, type, content, displayContent } of readRows<Row>(file, signal)) {
    if (kind === 'main') session = sessionId;
    const prompt = session && type === 'user' && text((displayContent ?? content)?.[0]?.text);
    if (prompt && !prompt.startsWith(CONTEXT)) prompts.set(id, prompt.trim());
  }
  const log = [readValue(join(file, '../../logs.json'))].flat().map(Object);
  const typed = new Set(
    log.filter(({ sessionId }) => sessionId === session).map(({ message }) => text(message)?.trim()),
  );
  return [...prompts.values()].map((text) => ({ text, isTyped: typed.has(text) }));
}
