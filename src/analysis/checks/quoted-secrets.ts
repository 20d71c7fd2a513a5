import { describeEffect } from '../../core/describe.ts';
import type { Effect, Invocation } from '../../core/effect.ts';

const WORD = /\w{4,}/g;

/**
 * Marks an effect whose description would quote a credential file, as when one is run as a script or as SQL. The agent reads
 * verdicts, so that would show it the file. `opened` has the texts of such files, by the command that opened them.
 */
export function markIfQuoting(effect: Effect, opened: ReadonlyMap<Invocation, string[]>): Effect {
  const isOnCredential = effect.kind === 'read' && effect.target.roles.includes('credential');
  const texts = textsBehind(effect.invocation, opened);
  if (texts.length === 0 || (isOnCredential && opened.has(effect.invocation))) return effect;
  const description = describeEffect({ ...effect, invocation: { ...effect.invocation, file: undefined } });
  const quotes = texts.some((text) => text.match(WORD)?.some((word) => description.includes(word)));
  return quotes ? { ...effect, quotesSecret: true } : effect;
}

function textsBehind(invocation: Invocation | undefined, opened: ReadonlyMap<Invocation, string[]>): string[] {
  return invocation ? [...(opened.get(invocation) ?? []), ...textsBehind(invocation.parent, opened)] : [];
}
