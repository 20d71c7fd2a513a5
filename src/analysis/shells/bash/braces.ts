import { TOKEN } from '../../../core/text/holes.ts';
import type { Budget } from '../../engine/budget.ts';

/** A longer sequence is followed once, as one harmless word. */
const MAX_SEQUENCE = 64;
const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.(-?\d+))?$/i;
/** Quoted and substituted stretches, in which braces and commas are plain text, and then single characters. */
const PIECES = /\\.|\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$\{[^}]*\}|\$\([^)]*\)|[^\\'"`${},]+|./gs;
const UNCLOSED = /^['"`$]$/;

interface Group {
  readonly before: string;
  readonly alternatives: readonly string[];
  readonly after: string;
}

/** The words that a word's source text becomes. */
export function expandBraces(source: string, budget: Budget): string[] {
  const words: string[] = [];
  const pending = [source];
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    budget.step(word);
    const pieces = word.match(PIECES) ?? [];
    // A quote or substitution that does not end was searched to the end of the word.
    for (const piece of pieces) if (UNCLOSED.test(piece)) budget.text(word);
    const group = firstGroup(pieces, budget);
    if (!group) words.push(word);
    else
      for (const alternative of group.alternatives.toReversed()) pending.push(group.before + alternative + group.after);
  }
  return words;
}

function firstGroup(pieces: readonly string[], budget: Budget): Group | undefined {
  for (let open = pieces.indexOf('{'); open >= 0; open = pieces.indexOf('{', open + 1)) {
    budget.items(pieces.length);
    const found = closeGroup(pieces, open);
    const alternatives = found && (found.parts.length > 1 ? found.parts : sequence(found.parts[0] ?? ''));
    if (alternatives)
      return { before: pieces.slice(0, open).join(''), alternatives, after: pieces.slice(found.close + 1).join('') };
  }
  return undefined;
}

function closeGroup(pieces: readonly string[], open: number): { parts: string[]; close: number } | undefined {
  const parts = [''];
  let depth = 0;
  for (let index = open + 1; index < pieces.length; index++) {
    const piece = pieces[index];
    if (piece === '}' && depth === 0) return { parts, close: index };
    if (piece === '{') depth++;
    if (piece === '}') depth--;
    if (piece === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += piece ?? '';
  }
  return undefined;
}

function sequence(body: string): string[] | undefined {
  const [whole, first, last, firstLetter = '', lastLetter = '', by] = SEQUENCE.exec(body) ?? [];
  if (whole === undefined) return undefined;
  const [from, to] =
    first === undefined ? [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)] : [Number(first), Number(last)];
  const step = (Math.abs(Number(by ?? 1)) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  if (!(length <= MAX_SEQUENCE)) return [TOKEN];
  const width = [first, last].some((end) => /^-?0\d/.test(end ?? ''))
    ? Math.max(first?.length ?? 0, last?.length ?? 0)
    : 0;
  const show = (value: number): string =>
    first === undefined ? String.fromCharCode(value).replace(/\W/, '\\$&') : String(value).padStart(width, '0');
  return Array.from({ length }, (_, index) => show(from + index * step));
}
