/**
 * A simple subset of the regular expressions of grep, sed and awk. They are matched against the start of a line,
 * without looking at the rest. Anything on which implementations disagree is rejected.
 */

/** `basic` is that of POSIX; `gnu` adds `\|`, `\+` and `\?` to it. */
export type Dialect = 'fixed' | 'basic' | 'gnu' | 'extended';

interface Atom {
  readonly accepts: RegExp;
  /** The character, if the atom stands for just one. */
  readonly literal?: string;
  readonly times?: '*' | '?';
}

/** One alternative of an expression, with its groups written out. */
export interface Branch {
  readonly atoms: readonly Atom[];
  readonly atStart: boolean;
  readonly atEnd: boolean;
}

type Piece = Atom | '^' | '$';

const LONGEST = 1000;
const MOST_BRANCHES = 64;
const TOKEN = /\[\^?(?:\[:[a-z]+:\]|[^[\]\\])+\]|\\.|./gs;
const CLASSES: Readonly<Record<string, string>> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  upper: 'A-Z',
  lower: 'a-z',
  digit: '0-9',
  space: ' \\t\\r\\v\\f',
  blank: ' \\t',
};

class Refused extends Error {}

class Parser {
  private readonly tokens: string[];
  private readonly dialect: Dialect;
  private readonly flags: string;

  constructor(source: string, dialect: Dialect, ignoresCase: boolean) {
    this.tokens = dialect === 'fixed' ? [...source] : (source.match(TOKEN) ?? []);
    this.dialect = dialect;
    this.flags = ignoresCase ? 'is' : 's';
  }

  whole(): Piece[][] {
    const found = this.alternatives();
    if (this.tokens.length > 0) throw new Refused();
    return found;
  }

  private isNext(operator: string): boolean {
    if (this.dialect === 'fixed' || (this.dialect === 'basic' && '|+?'.includes(operator))) return false;
    return this.tokens[0] === (this.dialect === 'extended' || operator === '*' ? operator : `\\${operator}`);
  }

  private take(operator: string): boolean {
    return this.isNext(operator) && this.tokens.shift() !== undefined;
  }

  private alternatives(): Piece[][] {
    const found = this.sequence();
    while (this.take('|')) found.push(...this.sequence());
    return found;
  }

  private sequence(): Piece[][] {
    let found: Piece[][] | undefined;
    while (this.tokens.length > 0 && !this.isNext('|') && !this.isNext(')')) {
      const next = this.take('(') ? this.group() : [this.repeated(this.piece())];
      found = (found ?? [[]]).flatMap((before) => next.map((after) => [...before, ...after]));
      if (found.length > MOST_BRANCHES) throw new Refused();
    }
    if (!found) throw new Refused();
    return found;
  }

  private group(): Piece[][] {
    const inner = this.alternatives();
    if (!this.take(')')) throw new Refused();
    return this.take('?') ? [[], ...inner] : inner;
  }

  private repeated(piece: Piece): Piece[] {
    if (typeof piece === 'string') return [piece];
    if (this.take('+')) return [piece, { ...piece, times: '*' }];
    if (this.take('*')) return [{ ...piece, times: '*' }];
    return [this.take('?') ? { ...piece, times: '?' } : piece];
  }

  private piece(): Piece {
    const token = this.tokens.shift() ?? '';
    if (this.dialect === 'fixed' || /^[\w =#:/@,"'-]$|^\\[.$^*[/-]$/.test(token)) {
      const literal = token.slice(-1);
      return { literal, accepts: new RegExp(literal.replace(/\W/, '\\$&'), this.flags) };
    }
    if (token === '^' || token === '$') return token;
    if (token === '.' || /^\\[sw]$/.test(token)) return { accepts: new RegExp(token, this.flags) };
    const set = token.replace(/\[:([a-z]+):\]/g, (whole, name: string) => CLASSES[name] ?? whole);
    if (!/^\[\^?(?:A-Z|a-z|0-9|\\[trvf]|[\w =#."'])+-?\]$/.test(set)) throw new Refused();
    return { accepts: new RegExp(set, this.flags) };
  }
}

function branchOf(pieces: readonly Piece[]): Branch {
  const [atStart, atEnd] = [pieces[0] === '^', pieces.at(-1) === '$'];
  const atoms = pieces.filter((piece) => typeof piece !== 'string');
  if (atoms.length + Number(atStart) + Number(atEnd) < pieces.length) throw new Refused();
  return { atoms, atStart, atEnd };
}

/** `undefined` for an expression that is not plain enough. */
export function parseRegex(source: string, dialect: Dialect, ignoresCase = false): Branch[] | undefined {
  if (source.length > LONGEST || /[^ -~]/.test(source)) return undefined;
  try {
    return new Parser(source, dialect, ignoresCase).whole().map(branchOf);
  } catch (error) {
    if (error instanceof Refused) return undefined;
    throw error;
  }
}

interface Progress {
  /** The branch matches within the text, whatever follows. */
  readonly isFound: boolean;
  /** Set if a match may extend into the rest of the line, or lie entirely there. */
  readonly goesOn: boolean;
}

/** Matches a branch against the start of a line, after which at least one more character follows. */
export function matchStart({ atoms, atStart, atEnd }: Branch, text: string): Progress {
  const settled = (positions: Set<number>): Set<number> => {
    for (const at of positions) if (atoms[at]?.times) positions.add(at + 1);
    return positions;
  };
  let positions = settled(new Set([0]));
  let isFound = positions.has(atoms.length);
  for (const character of text) {
    const next = [...positions].flatMap((at) =>
      atoms[at]?.accepts.test(character) ? at + Number(atoms[at].times !== '*') : [],
    );
    positions = settled(new Set(atStart ? next : [0, ...next]));
    isFound ||= positions.has(atoms.length);
  }
  return { isFound: isFound && !atEnd, goesOn: !atStart || [...positions].some((at) => at < atoms.length) };
}

/** The runs of letters, digits and underscores that every match of a branch holds. */
export function wordsOf({ atoms }: Branch): string[] {
  const text = atoms.map(({ literal, times }) => (times ? ' ' : (literal ?? ' '))).join('');
  return text.match(/\w+/g) ?? [];
}

/** Whether every match of a branch ends at the first `=` after its start. */
export function endsAtSign({ atoms }: Branch): boolean {
  const last = atoms.at(-1);
  return last?.literal === '=' && !last.times && !atoms.slice(0, -1).some(({ accepts }) => accepts.test('='));
}
