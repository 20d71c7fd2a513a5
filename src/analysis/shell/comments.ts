import type { Span } from '../../model/effect.ts';
import { LIMITS } from '../../model/limits.ts';
import { type Command, forEachChild, type ParsedScript, parseShell, type SyntaxNode } from './parse.ts';

/** Nodes inside which a `#` starts no comment. */
const TEXT = /^(?:Word|HereDocBody|HereDocDelimiter|Arithmetic(?!For$).*)$/;
const SHELL = /(?:^|\/)(?:ba|da|z|k)?sh$/;
/** With no flag of their own, these run the next word. */
const WRAPPER = /^(?:sudo|env|exec|command|nohup|nice)$/;
const COMMENT = /(?<![ \t])[ \t]*#[^\n]*/g;
const EXPANDS = /[$`\\]/;

/**
 * Shell code without its comments, also those in substitutions and in literal code for another shell.
 * Code that does not parse, or is past the limit, stays as it is.
 */
export function withoutComments(source: string): string {
  const comments = commentsIn(source, 0).sort((a, b) => a.start - b.start);
  const kept = comments.map(({ start }, index) => source.slice(comments[index - 1]?.end ?? 0, start));
  return kept.join('') + source.slice(comments.at(-1)?.end ?? 0);
}

function commentsIn(source: string, depth: number): Span[] {
  if (!source.includes('#') || source.length > LIMITS.sourceBytes || depth > LIMITS.nesting) return [];
  const { script, error } = parseShell(source);
  if (error !== undefined) return [];
  const scripts = [script];
  const found: Span[][] = [];
  for (const each of scripts) {
    const { texts, inner, commands } = partsOf(each);
    // Backticks with escapes are parsed from a copy, to which their positions refer.
    for (const other of inner) if (other.source === undefined) scripts.push(other);
    found.push(betweenTexts(source, each === script ? { start: 0, end: source.length } : spanOf(each), texts));
    for (const { start, end } of commands.flatMap(codeGivenTo))
      found.push(commentsIn(source.slice(start, end), depth + 1).map((span) => moved(span, start)));
  }
  return found.flat();
}

function partsOf(script: ParsedScript): { texts: Span[]; inner: ParsedScript[]; commands: Command[] } {
  const parts: ReturnType<typeof partsOf> = { texts: [], inner: [], commands: [] };
  const pending: SyntaxNode[] = [script];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'Command') parts.commands.push(node);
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
    const gap = source.slice(from, start);
    if (gap.includes('#'))
      for (const { index, 0: text } of gap.matchAll(COMMENT))
        comments.push(moved({ start: index, end: index + text.length }, from));
    from = Math.max(from, end);
  }
  return comments;
}

/** Where the code of `sh -c '…'`, `eval '…'` or `sh <<'END'` stands, if the inner shell gets it just as it is written. */
function codeGivenTo({ name, args, redirects }: Command): Span[] {
  const words = [name, ...args];
  const [program, flag, code] = words.slice(words.findIndex((word) => !WRAPPER.test(word?.text ?? '')));
  if (name?.value === 'eval' && args.length === 1) return insideQuotes(flag);
  if (program?.type !== 'Word' || !SHELL.test(program.value)) return [];
  if (!flag) {
    return redirects.flatMap((each) =>
      each.type === 'HereDoc' && (each.delimiter?.quoted || !EXPANDS.test(each.body.text)) ? [spanOf(each.body)] : [],
    );
  }
  return /^-[a-z]*c$/.test(flag.text) ? insideQuotes(code) : [];
}

function insideQuotes(code: Command['args'][number] | undefined): Span[] {
  if (code?.type !== 'Word') return [];
  const isLiteral = code.text === `'${code.value}'` || (code.text === `"${code.value}"` && !EXPANDS.test(code.text));
  return isLiteral ? [{ start: code.pos + 1, end: code.end - 1 }] : [];
}

function spanOf({ pos, end }: Pick<SyntaxNode, 'pos' | 'end'>): Span {
  return { start: pos, end };
}

function moved({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}
