import type { Span } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';

export const CUT = '[…]';

interface Edit extends Span {
  readonly text: string;
}

export interface Edited {
  readonly text: string;
  /** Where a span of the original text now lies. An end inside a replaced part takes in the whole replacement. */
  move(span: Span): Span;
}

/** The edits that keep about `limit` characters: the first ones, and those from `focus` on. */
export function cutsFor(length: number, limit: number, focus: number): Edit[] {
  if (length <= limit) return [];
  const half = Math.floor(limit / 2);
  const resume = focus > LIMITS.sourceBytes ? half : Math.max(half, focus);
  return [
    { start: half, end: resume, text: CUT },
    { start: resume + half, end: length, text: CUT },
  ].filter(({ start, end }) => start < end);
}

/** Edits that overlap become one. */
export function edited(original: string, edits: readonly Edit[]): Edited {
  const disjoint: Edit[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    const last = disjoint.at(-1);
    if (!last || edit.start >= last.end) disjoint.push(edit);
    else {
      const text = edit.text === CUT ? CUT : last.text;
      disjoint[disjoint.length - 1] = { start: last.start, end: Math.max(last.end, edit.end), text };
    }
  }

  function moved(offset: number, side: keyof Span): number {
    let shift = 0;
    for (const { start, end, text } of disjoint) {
      if (offset <= start) break;
      if (offset < end) return start + shift + (side === 'end' ? text.length : 0);
      shift += text.length - (end - start);
    }
    return offset + shift;
  }

  const pieces = disjoint.map(({ start, text }, index) => original.slice(disjoint[index - 1]?.end ?? 0, start) + text);
  return {
    text: pieces.join('') + original.slice(disjoint.at(-1)?.end ?? 0),
    move: ({ start, end }) => ({ start: moved(start, 'start'), end: moved(end, 'end') }),
  };
}
