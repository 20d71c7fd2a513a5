import type { Span } from '../../../core/effect.ts';

/** Splits SQL into statements. Where a string or a comment ends differs by dialect, and decides what is code. */

export interface Token {
  /** A `name` is a quoted identifier. */
  readonly kind: 'word' | 'name' | 'string' | 'symbol';
  /** Without quotes. A word is in lower case. */
  readonly text: string;
}

/** A statement for the server, or a line that the client handles itself, such as `\! ls` or `.dump`. */
export type Piece =
  | { readonly kind: 'statement'; readonly tokens: readonly Token[]; readonly text: string }
  | { readonly kind: 'meta'; readonly text: string };

export type Dialect = 'postgres' | 'mysql' | 'sqlite' | 'duckdb' | 'clickhouse' | 'mssql';

/** One way to read SQL. Each pattern is sticky, and a quote or comment that is left open runs to the end. */
export interface Lexicon {
  readonly comment: RegExp;
  readonly string: RegExp;
  readonly name: RegExp;
  readonly nestsComments?: true;
  /** A client's command, wherever it stands. */
  readonly meta?: RegExp;
  /** A client's command, where a statement could start. */
  readonly leadingMeta?: RegExp;
  /** What ends a statement, if more than a semicolon does. */
  readonly end?: RegExp;
  /** Statements need nothing between them. */
  readonly unseparated?: true;
  /** A data file can stand wherever a table can. */
  readonly queriesFiles?: true;
}

const either = (...sources: readonly string[]): RegExp => new RegExp(sources.join('|'), 'y');
const plain = (quote: string): string => `${quote}[^${quote}]*(?:${quote}${quote}[^${quote}]*)*(?:${quote}|$)`;
const escaping = (quote: string): string =>
  `${quote}[^${quote}\\\\]*(?:(?:\\\\[^]?|${quote}${quote})[^${quote}\\\\]*)*(?:${quote}|$)`;

const DOLLARS = String.raw`(\$(?:[a-zA-Z_\u0080-\uffff][\w\u0080-\uffff]*)?\$)[^]*?(?:\1|$)`;

const POSTGRES: Lexicon = {
  comment: /--[^\n\r]*/y,
  string: either(DOLLARS, `[eE]${escaping("'")}`, plain("'")),
  name: either(plain('"')),
  nestsComments: true,
  // A command ends at the next backslash, unless it hands the rest of its line to a shell.
  meta: /\\(?:\\|(?:!|copy\b|[gow][^\n\\|]*\|)[^\n]*|(?:`[^`\n]*`|[^\n\\])*)/iy,
};

const MYSQL: Lexicon = {
  comment: /(?:#|--(?=\s|$))[^\n]*/y,
  string: either(escaping("'"), escaping('"')),
  name: either(plain('`')),
  meta: /\\(?:[gG]|[^\n]*)/y,
  leadingMeta: /(?:system|source|tee|pager|edit|delimiter|connect)\b[^\n]*/iy,
};

// What stands in `/*! ... */` is run by a server of the version that it names, so only the marks are passed over.
const RUNS_COMMENTS = { comment: either(MYSQL.comment.source, String.raw`/\*M?!\d*`, String.raw`\*/(?!\*)`) };

const DOT_COMMAND = /[.#][^\n]*/y;

/** A dialect has several readings where the server's version or settings change them. */
export const LEXICONS: Readonly<Record<Dialect, readonly Lexicon[]>> = {
  postgres: [POSTGRES],
  mysql: [
    { ...MYSQL, ...RUNS_COMMENTS },
    MYSQL,
    { ...MYSQL, ...RUNS_COMMENTS, string: either(plain("'"), plain('"')) },
  ],
  sqlite: [
    {
      comment: /--[^\n]*/y,
      string: either(plain("'")),
      name: either(
        plain('"'),
        plain('`'),
        String.raw`\[[^\]]*(?:\]|$)`,
        String.raw`(?:[@:#]|\$(?<![$@:#]\w*\$))[\w$]+\([^\s)]*\)?`,
      ),
      end: /;|(?<=^[ \t]*)(?:go|\/)(?=[ \t]*(?:$|--|\/\*))/imy,
      leadingMeta: DOT_COMMAND,
    },
  ],
  duckdb: [{ ...POSTGRES, meta: undefined, queriesFiles: true, leadingMeta: DOT_COMMAND }],
  clickhouse: [
    {
      comment: /(?:--|\/\/|#[ !])[^\n]*/y,
      string: either(DOLLARS, escaping("'")),
      name: either(escaping('"'), escaping('`')),
      nestsComments: true,
    },
  ],
  mssql: [
    {
      comment: /--[^\n\r]*/y,
      string: either(plain("'")),
      name: either(plain('"'), String.raw`\[[^\]]*(?:\]\][^\]]*)*(?:\]|$)`),
      nestsComments: true,
      meta: /(?:!!|(?<=^[ \t]*):(?=[a-z]))[^\n]*/imy,
      unseparated: true,
    },
  ],
};

/** Client commands that end a statement, as a semicolon does. */
const SENDS = /^\\(?:g|watch)/i;
const SPACE = /\s+/y;
/** A number ends where its digits do: some servers read `1into` as two words. */
const WORD = /\d+(?:\.\d*)?(?:e\d+)?|[\w\u0080-\uffff][\w$\u0080-\uffff]*/iy;

/** What is a comment in every one of the readings. */
export function sqlComments(source: string, lexicons: readonly Lexicon[]): Span[] {
  const [first = [], ...others] = lexicons.map((lexicon) => {
    const comments: Span[] = [];
    splitSql(source, lexicon, comments);
    return comments;
  });
  const ends = others.map((comments) => new Map(comments.map(({ start, end }) => [start, end])));
  return first.filter(({ start, end }) => ends.every((other) => other.get(start) === end));
}

export function splitSql(source: string, lexicon: Lexicon, comments?: Span[]): Piece[] {
  const pieces: Piece[] = [];
  let tokens: Token[] = [];
  let [start, index] = [0, 0];
  const take = (pattern: RegExp | undefined): string | undefined => {
    if (!pattern) return undefined;
    pattern.lastIndex = index;
    const text = pattern.exec(source)?.[0];
    index += text?.length ?? 0;
    return text;
  };
  const finish = (end: number): void => {
    if (tokens.length > 0) pieces.push({ kind: 'statement', tokens, text: source.slice(start, end) });
    tokens = [];
  };
  const skipComment = (): boolean => {
    const from = index;
    if (!take(lexicon.comment) && source.startsWith('/*', index)) index = commentEnd(source, index, lexicon);
    if (index > from) comments?.push({ start: from, end: index });
    return index > from;
  };
  while (index < source.length) {
    if (take(SPACE) || skipComment()) continue;
    const from = index;
    if (tokens.length === 0) start = from;
    const meta = take(lexicon.meta) ?? (tokens.length === 0 ? take(lexicon.leadingMeta) : undefined);
    if (meta !== undefined) {
      if (SENDS.test(meta)) finish(from);
      pieces.push({ kind: 'meta', text: meta.trim() });
    } else if (take(lexicon.end ?? /;/y)) finish(from);
    else tokens.push(nextToken(take, lexicon));
  }
  finish(index);
  return pieces;
}

function nextToken(take: (pattern: RegExp) => string | undefined, lexicon: Lexicon): Token {
  const string = take(lexicon.string);
  if (string !== undefined) return { kind: 'string', text: unquoted(string) };
  const name = take(lexicon.name);
  if (name !== undefined) return { kind: 'name', text: name.slice(1, -1) };
  const word = take(WORD);
  return word === undefined ? { kind: 'symbol', text: take(/./sy) ?? '' } : { kind: 'word', text: word.toLowerCase() };
}

function unquoted(string: string): string {
  const tag = /^\$[^$]*\$/.exec(string)?.[0];
  return tag ? string.slice(tag.length, -tag.length) : string.replace(/^e/i, '').slice(1, -1).replaceAll("''", "'");
}

function commentEnd(source: string, start: number, { nestsComments }: Lexicon): number {
  const marks = nestsComments ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  let depth = 1;
  for (let mark = marks.exec(source); mark; mark = marks.exec(source)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return source.length;
}
