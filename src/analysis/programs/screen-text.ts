import { hasSecretShape } from '../../core/secrets/variables.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';

/** What a terminal shows and what the clipboard holds: often a build's output, and now and then a secret. */

const SCREEN = 'what may be a secret from a terminal or the clipboard';
/** A pattern that is nothing but the name of a secret, as `Unexpected token` is not. */
const SECRET_NAME =
  /^\W*\w*?(?:secret|passw(?:or)?d|token|credentials?|(?:api|access|private).{0,3}key|bearer)(?:_\w+)?\W*$/i;
const LONGEST_NAME = 100;

/** Reads a pane, a paste buffer or the clipboard, and returns a hole for its text. */
export function readScreen(command: Command): string {
  command.emit({ kind: 'secret', action: 'fetch', what: SCREEN });
  return UNKNOWN;
}

/** Reports a filter that picks secrets out of such text, which it gets through a pipe or a file that the call wrote. */
export function searchScreen(command: Command, patterns: readonly string[], paths: readonly string[]): void {
  const isName = (part: string): boolean => part.length < LONGEST_NAME && SECRET_NAME.test(part);
  if (!patterns.some((pattern) => hasSecretShape(pattern) || pattern.split(/\\?\|/).some(isName))) return;
  const { analysis, frame, fileSystem } = command;
  const isWritten = paths.some((path) =>
    fileSystem.files.pendingWrite(fileSystem.files.realPath(command.absolute(path))),
  );
  if (!isWritten && (paths.length > 0 || command.stdin === undefined)) return;
  const earlier = isWritten || !frame.upstream ? analysis.effects.soFar : frame.upstream.effects();
  if (earlier.some((effect) => effect.kind === 'secret' && effect.what === SCREEN))
    command.emit({ kind: 'secret', action: 'print', what: 'the secrets in a terminal or the clipboard' });
}
