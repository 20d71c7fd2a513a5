import type { Span } from '../../core/effect.ts';

/** A shorter value would also match ordinary words, and a short one counts only as a whole word. */
const SHORTEST = 4;
const SHORTEST_WITHIN_WORD = 8;
/** How much of a value that ends in an ellipsis must be left. */
const SHORTEST_STUMP = 4;
const MOST_VALUES = 100;
const LOOK_BACK = 200;

/** A value that could as well be a database, a branch, a folder or a host. */
const NAME =
  /^(?:[a-z]+|[A-Z][a-z]+)(?:[-_/][a-z]+|[-_]\d+)*$|^[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$|^\d+(?:\.\d+){3}$/;
/** What comes before a program, a host, or a thing that is destroyed. */
const ACTS_ON =
  /(?:[;&|]\s*|:\/\/|\b(?:rm|rmdir|mv|shred|p?kill(?:all)?|drop(?:db)?|delete|destroy|terminate|truncate|uninstall|push|ssh)[\s-][^\n;|&]*)$/i;

/**
 * The secrets seen so far, so that they are also redacted where no name marks them. An agent could label any word as a
 * secret to hide it from the ledger, so words that show what a call does are spared.
 */
export class KnownSecrets {
  private readonly known = new Set<string>();
  private readonly spared = new Set<string>();

  /** It only grows. */
  get size(): number {
    return this.known.size;
  }

  /** Whether the value is new. */
  learn(value: string): boolean {
    const isNew = value.length >= SHORTEST && this.known.size < MOST_VALUES && !this.known.has(value);
    if (isNew) this.known.add(value);
    return isNew;
  }

  /** Where known values stand outside the marked spans, in any letter case. */
  in(text: string, marked: readonly Span[]): Span[] {
    return this.bare(text, marked).flatMap(([, spans]) => spans);
  }

  /** Spares each value that appears unmarked in a text. */
  spareAll(text: string, marked: readonly Span[]): void {
    for (const [value, spans] of this.bare(text, marked)) if (spans.length > 0) this.spared.add(value);
  }

  /** Spares each value, of all or of `only`, that a command also uses as a name or acts on. */
  spareOperands(text: string, marked: readonly Span[], only?: readonly { readonly value: string }[]): void {
    for (const [value, spans] of this.bare(text, marked)) {
      if (only && !only.some((secret) => secret.value === value)) continue;
      const isOperand = ({ start, end }: Span): boolean =>
        NAME.test(value) || (ACTS_ON.test(text.slice(Math.max(start - LOOK_BACK, 0), start)) && text[end] !== '@');
      if (spans.some(isOperand)) this.spared.add(value);
    }
  }

  private bare(text: string, marked: readonly Span[]): [value: string, spans: Span[]][] {
    if (this.known.size === 0) return [];
    const lower = lowerCase(text);
    const isMarked = new Uint8Array(text.length);
    for (const { start, end } of marked) isMarked.fill(1, start, end);
    return [...this.known]
      .filter((value) => !this.spared.has(value))
      .map((value) => [
        value,
        occurrences(lower, value).filter(({ start, end }) => isMarked.subarray(start, end).includes(0)),
      ]);
  }
}

/** Of ASCII only, which keeps every offset. */
function lowerCase(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Where a value stands in a text in lower case, whole or with its end lost to an ellipsis. */
function occurrences(text: string, value: string): Span[] {
  const spans: Span[] = [];
  const sought = lowerCase(value);
  const isWordOnly = value.length < SHORTEST_WITHIN_WORD || NAME.test(value);
  for (let start = text.indexOf(sought); start >= 0; start = text.indexOf(sought, start + sought.length)) {
    const end = start + sought.length;
    const isWithinWord =
      /(?<!(?:^|\s)-)[a-z\d]$/.test(text.slice(Math.max(start - 3, 0), start)) || /[a-z\d]/.test(text.charAt(end));
    if (!(isWordOnly && isWithinWord)) spans.push({ start, end });
  }
  const opening = sought.slice(0, SHORTEST_STUMP);
  for (let from = 0, end = text.indexOf('…'); end >= 0; from = end + 1, end = text.indexOf('…', from)) {
    const tail = text.slice(Math.max(from, end - sought.length), end);
    const stump = tail.indexOf(opening);
    if (stump >= 0 && sought.startsWith(tail.slice(stump))) spans.push({ start: end - tail.length + stump, end });
  }
  return spans;
}
