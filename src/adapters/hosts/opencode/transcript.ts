import type { Transcript } from '../../../core/conversation.ts';
import type { Payload } from '../adapter.ts';
import { text } from '../protocol.ts';
import { readRows } from '../rows.ts';

/**
 * The person's among the messages that the plugin has seen. A command's template and another plugin's text look the same
 * there, so a message must be the one that `opencode run` was given, or be in the history of what was typed.
 */
export function opencodeTranscript({ messages, given, history_path: history }: Payload): Transcript {
  return async (signal) => {
    const typed = new Set([text(given)?.trim()]);
    for await (const { input } of readRows<Payload>(text(history) ?? '', signal)) typed.add(text(input)?.trim());
    return [messages]
      .flat()
      .flatMap((message) => text(message)?.trim() || [])
      .filter((message) => typed.has(message))
      .map((message) => ({ kind: 'message', text: message }));
  };
}
