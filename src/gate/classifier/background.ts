import defer * as timers from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import type { Transcript, Turn } from '../../core/conversation.ts';
import { openRequests } from '../../state/approvals/requests.ts';
import { keptInstructions, readInstructions } from '../../state/classifier/instructions.ts';
import { sawInjection } from '../../state/classifier/notes.ts';
import { type Pins, storedPins } from '../../state/classifier/pins.ts';
import type { PromptInput } from './prompt.ts';
import { isPromptDue, wasSubmitted } from './submitted.ts';

/** What a model is given beside the call: the conversation, and its own earlier answers. It is read only if needed. */
export interface Background {
  readonly pins: Pins;
  turns(signal: AbortSignal): Promise<readonly Turn[]>;
  facts(): Pick<PromptInput, 'instructions' | 'sawInjection' | 'rejected'>;
}

const POLL_MS = 100;

/** A message is the person's only if the transcript says so and the host also announced it to the gate. */
export function sessionBackground(home: string, { session, workspace }: Call, transcript?: Transcript): Background {
  return {
    pins: storedPins(home, session),
    async turns(signal) {
      if (!transcript) return [];
      let turns = await transcript(signal);
      while (isPromptDue(home, session, turns)) {
        await timers.setTimeout(POLL_MS, undefined, { signal });
        turns = await transcript(signal);
      }
      const isProven = wasSubmitted(home, session);
      return turns.filter((turn) => turn.kind !== 'message' || isProven(turn.text));
    },
    facts: () => ({
      instructions: keptInstructions(home, session, workspace),
      sawInjection: sawInjection(home, session),
      rejected: openRequests(home)
        .list()
        .filter((request) => request.state === 'rejected' && request.session === session)
        .map(({ record, input }) => ({ tool: record.call?.tool ?? '', input })),
    }),
  };
}

/** For a call that is only checked. `input.user` is the person's message, or a list of them. */
export function checkBackground(input: unknown, { workspace }: Call, pins: Pins): Background {
  const messages = (): string[] =>
    [(input as { user?: unknown }).user].flat().filter((text) => typeof text === 'string');
  return {
    pins,
    turns: async () => messages().map((text) => ({ kind: 'message', text })),
    facts: () => ({ instructions: readInstructions(workspace), sawInjection: false, rejected: [] }),
  };
}
