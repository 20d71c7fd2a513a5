import { expandHome } from '../../core/paths/path.ts';
import type { Command } from '../engine/command.ts';

/** What programs do to their words by themselves, without a shell. */

/** A path with a leading `~` written out. */
export function withHome({ fileSystem }: Command, path: string): string {
  return expandHome(path, fileSystem.home);
}

/** A word without its quotes and backslashes. */
export function withoutQuotes(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'|\\(.)/gs, '$1$2$3');
}

export function asLines(texts: readonly string[]): string {
  return texts.map((text) => `${text}\n`).join('');
}
