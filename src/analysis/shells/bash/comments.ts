import type { Span } from '../../../core/effect.ts';
import { forEachChild, type ParsedScript, parseShell, type SyntaxNode } from './parse.ts';

/** Nodes inside which a `#` starts no comment. */
const TEXT = /^(?:Word|HereDocBody|HereDocDelimiter|Arithmetic(?!For$).*)$/;
const COMMENT = /#[^\n]*/g;

/** The comments of shell code, also those in its substitutions. */
export function shellComments(source: string): Span[] {
  if (!source.includes('#')) return [];
  const { script, error, excess } = parseShell(source);
  if (error !== undefined || excess) return [];
  const scripts = [script];
  const found: Span[][] = [];
  for (const each of scripts) {
    const { texts, inner } = partsOf(each);
    // Backticks with escapes are parsed from a copy, to which their positions refer.
    for (const other of inner) if (other.source === undefined) scripts.push(other);
    found.push(betweenTexts(source, each === script ? { start: 0, end: source.length } : spanOf(each), texts));
  }
  return found.flat().sort((a, b) => a.start - b.start);
}

function partsOf(script: ParsedScript): { texts: Span[]; inner: ParsedScript[] } {
  const parts: ReturnType<typeof partsOf> = { texts: [], inner: [] };
  const pending: SyntaxNode[] = [script];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'HereDoc' && node.closing) parts.texts.push(spanOf(node.closing));
    if (TEXT.test(node.type)) parts.texts.push(spanOf(node));
    if (node.type === 'Script' && node !== script) parts.inner.push(node);
    else forEachChild(node, (child) => pending.push(child));
  }
  return parts;
}

function betweenTexts(source: string, whole: Span, texts: readonly Span[]): Span[] {
  const comments: Span[] = [];
  let from = whole.start;
  for (const { start, end } of [...texts.toSorted((a, b) => a.start - b.start), { start: whole.end, end: whole.end }]) {
    for (const { index, 0: text } of source.slice(from, start).matchAll(COMMENT))
      comments.push({ start: from + index, end: from + index + text.length });
    from = Math.max(from, end);
  }
  return comments;
}

function spanOf({ pos, end }: Pick<SyntaxNode, 'pos' | 'end'>): Span {
  return { start: pos, end };
}
