import { isLiteral } from '../../core/text/holes.ts';

/**
 * The extended regular expressions that people pick processes with: characters, `.`, simple brackets, anchors, `.*`, `.+`
 * and alternatives. That much means the same in every dialect, and is matched without backtracking.
 */

const MAX_LENGTH = 500;
const MAX_ALTERNATIVES = 64;
const PIECE = /\.[*+]|\\[!-/:-@[-^{-~]|\[\^?[\w ./:=-]+\]|./g;
/** GNU reads `\<` and `\>` as the ends of a word, and `[:` begins a class. */
const UNSUPPORTED = /^(?:[*+?{}[\]()\\]|\\[<>']|\[\^?[:.=].+\])$/;

/** The pieces of each alternative, with groups multiplied out; `undefined` for any other pattern. */
export function alternativesOf(pattern: string): string[][] | undefined {
  if (!isLiteral(pattern) || pattern.length > MAX_LENGTH || /[^ -~]/.test(pattern)) return undefined;
  const pieces: readonly string[] = pattern.match(PIECE) ?? [];
  const done: string[][] = [];
  let open: string[][] = [[]];
  for (let index = 0; index < pieces.length && done.length + open.length <= MAX_ALTERNATIVES; index++) {
    const piece = pieces[index] ?? '';
    const end = piece === '(' ? pieces.indexOf(')', index) : -1;
    if (piece === '|') done.push(...open.splice(0, open.length, []));
    else {
      const choices = end < 0 ? [[piece]] : splitAt(pieces.slice(index + 1, end), '|');
      open = open.flatMap((start) => choices.map((choice) => [...start, ...choice]));
      index = Math.max(index, end);
    }
  }
  const all = [...done, ...open];
  return all.length > MAX_ALTERNATIVES || all.flat().some((piece) => !isSupported(piece)) ? undefined : all;
}

/** A range between two kinds of character, such as `[9-a]`, depends on the locale. */
function isSupported(piece: string): boolean {
  const ranges = piece.startsWith('[') ? (piece.match(/[^[^]-[^\]]/g) ?? []) : [];
  return !UNSUPPORTED.test(piece) && ranges.every((range) => /^(?:\d-\d|a-z|A-Z)$/.test(range) && isRising(range));
}

function isRising(range: string): boolean {
  return range.charAt(0) <= range.charAt(2);
}

interface Matching {
  readonly isWhole?: boolean;
  readonly ignoresCase?: boolean;
}

export function matcherOf(
  pattern: string,
  { isWhole, ignoresCase }: Matching,
): ((text: string) => boolean) | undefined {
  const alternatives = alternativesOf(pattern)?.map((pieces) => {
    const anchored = isWhole ? ['^', ...pieces, '$'] : pieces;
    const runs = splitAt(
      anchored.flatMap((piece) => (piece === '.+' ? ['.', '.*'] : piece)),
      '.*',
    );
    return runs.map((run) => new RegExp(run.join(''), ignoresCase ? 'gsi' : 'gs'));
  });
  return alternatives && ((text) => alternatives.some((runs) => occurInOrder(runs, text)));
}

/** Each run has a fixed length, so its first occurrence leaves the most room for the rest. */
function occurInOrder(runs: readonly RegExp[], text: string): boolean {
  let position = 0;
  return runs.every((run) => {
    run.lastIndex = position;
    const isFound = run.test(text);
    position = run.lastIndex;
    return isFound;
  });
}

function splitAt(pieces: readonly string[], separator: string): string[][] {
  const parts: string[][] = [[]];
  for (const piece of pieces) {
    if (piece === separator) parts.push([]);
    else parts.at(-1)?.push(piece);
  }
  return parts;
}
