import type { Span } from '../../core/effect.ts';
import type { Certainty } from '../../core/secrets/names.ts';
import { partOf, textOf, type Word, type WordRange } from './words.ts';

export interface Secret {
  /** As a program would get it. */
  readonly value: string;
  /** Where it is in the text. Quotes within it split it into several. */
  readonly spans: readonly Span[];
  /** Set if only its shape suggests that it is a secret. */
  readonly isGuess?: boolean;
}

/** A part of a command that stands where a secret would. */
export interface SecretCandidate extends WordRange {
  readonly certainty: Certainty;
}

export function sure(part: WordRange): SecretCandidate {
  return { ...part, certainty: 'sure' };
}

export function maybe(part: WordRange): SecretCandidate {
  return { ...part, certainty: 'maybe' };
}

export function isFlag({ text }: Word): boolean {
  return /^--?[a-zA-Z\d]|^--$|^\/[a-zA-Z]+(?::|$)/.test(text);
}

/** What follows the first such sign, as in `user:password`. */
export function after(sign: string, part: WordRange): WordRange[] {
  const text = textOf(part);
  const index = text.indexOf(sign);
  const host = sign === '/' ? text.lastIndexOf('@') : -1;
  if (index < 0 || text.startsWith('//', index + 1)) return [];
  return [partOf(part.word, part.start + index + 1, host > index ? part.start + host : part.end)];
}
