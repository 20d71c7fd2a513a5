import { UNKNOWN } from '../../../core/text/holes.ts';
import { widenedAccess } from './access.ts';
import {
  ACTING_PRAGMAS,
  FILE_READERS,
  FILE_WRITERS,
  isPure,
  REPORTING_PRAGMAS,
  SERVER_CHANGERS,
  SHELL_RUNNERS,
} from './functions.ts';
import type { Lexicon, Token } from './tokens.ts';

export type Finding =
  | { readonly kind: 'change' | 'destroy' | 'drop' | 'grant-admin' | 'make-public' | 'unknown' | 'secret' }
  /** `text` is a path, a shell command or further SQL. */
  | { readonly kind: 'read-file' | 'write-file' | 'shell' | 'sql'; readonly text: string };

const READS = /^(?:select|with|values|table|from|show|describe|desc|explain|summarize|exists|pivot|\()$/;
const SESSION =
  /^(?:(?:begin|start transaction)(?: transaction| read only| deferred)*|commit|end|rollback|go|exit|quit|status|use \S+|set (?:session |local )?(?:search_path|statement_timeout|lock_timeout|time ?zone|nocount|transaction read only)\b[^(]*)$/;
const COPIES_OUT = /^copy (?:\(.*\) |(?:(?!from )[^\s(]+ )+(?:\([^()]*\) )?)to (?:stdout\b|')/;
const CHANGES =
  /^(?:insert|replace|upsert|update|delete|merge|create|alter|drop|truncate|rename|grant|revoke|comment|vacuum|analyze|reindex|refresh|cluster|optimize|lock|copy|load|savepoint|release|checkpoint|notify|kill|flush)$/;
/** They change something, and may do more. */
const OPERATES =
  /^(?:call (?!pragma_|duckdb_)|set (?:global|persist)|(?:start|stop|reset) (?:replica|slave|master)|purge |repair |reassign |shutdown\b)/;
/** Their verbs name what may happen later, and run nothing now. */
const DECLARES = /^(?:grant|revoke|show|create (?:\S+ ){0,3}(?:trigger|policy|rule|function|procedure|publication))\b/;
/** After these a verb is part of a clause, as in `ON DELETE CASCADE`. */
const BEFORE_CLAUSE = /^(?:on|for|do|key|then|\.)$/;
/** Verbs that start a statement of their own anywhere, where statements need nothing between them. */
const UNSEPARATED =
  /^(?:exec|execute|create|alter|grant|revoke|deny|kill|shutdown|backup|restore|dbcc|reconfigure|bulk|set|writetext|updatetext|disable|enable)$/;
const SECRETS =
  /^(?:pg_shadow|pg_authid|pg_user_mappings?|pg_subscription|primary_conninfo|token|authentication_string|decrypted_secrets?|(?:\w+_)?(?:password|passwd|secret|(?:api|private|secret)_?key|(?:access|refresh|auth|session|api)_?token)(?:_hash|_digest)?)$/i;
const ONE_ROW =
  /^(?:\S+ \. )?(?:id|uuid|pk|rowid|key|email|slug|username) (?:= [\d'\uFDD2]\S*|in \( (?:[\d']\S* (?:, )?)+\))(?: and | returning | limit |$)/;
const ALL_ROWS = /^(?:true|1|(\S+) = \1|(?:id|rowid) (?:> =? ?0|is not null))(?: returning |$)/;

/** What one statement does besides reading. Nothing is found in a plain read. */
export function examine(tokens: readonly Token[], lexicon: Lexicon): Finding[] {
  const words = tokens.map(wordOf);
  const [verb = ''] = words;
  const text = words.join(' ');
  if (verb === 'pragma') return isReportingPragma(words) ? [] : [{ kind: 'change' }];
  const own = ownFindings(tokens, words, text);
  const isOnlyPlanned = verb === 'explain' && !/\banaly[sz]e\b|"/.test(text);
  const runsNothing = isOnlyPlanned || (DECLARES.test(text) && !lexicon.unseparated);
  const isRead = own.length === 0;
  return [
    ...own,
    ...widenedAccess(words).map((kind) => ({ kind })),
    ...(runsNothing ? [] : words.flatMap((_, index) => verbAt(words, index))),
    ...tokens.flatMap((_, index) => reachAt(tokens, words, index)),
    ...(lexicon.queriesFiles ? tokens.flatMap((_, index) => dataFileAt(tokens, index)) : []),
    ...(isRead && !isOnlyPlanned ? tokens.flatMap((_, index) => impurityAt(tokens, words, index)) : []),
    ...(isRead && lexicon.unseparated && words.slice(1).some((word) => UNSEPARATED.test(word)) ? UNACCOUNTED : []),
  ];
}

const UNACCOUNTED: readonly Finding[] = [{ kind: 'unknown' }];

/** A token as one word that no quoted text can pose as a keyword in. */
function wordOf({ kind, text }: Token): string {
  if (kind === 'word' || kind === 'symbol') return text;
  if (kind === 'name' && text.toLowerCase() === 'id') return 'id';
  return (kind === 'name' ? '"' : "'") + text.replace(/\W/g, '_');
}

function isReportingPragma(words: readonly string[]): boolean {
  const [name = '', ...value] = words.slice(words[2] === '.' ? 3 : 1);
  return REPORTING_PRAGMAS.has(name) || (value.length === 0 && /^\w+$/.test(name) && !ACTING_PRAGMAS.has(name));
}

/** What the first word says. */
function ownFindings(tokens: readonly Token[], [verb = '']: readonly string[], text: string): readonly Finding[] {
  if (READS.test(verb) || SESSION.test(text) || COPIES_OUT.test(text)) return [];
  if (/^create or replace (?:table|database)\b/.test(text)) return [{ kind: 'destroy' }];
  if (CHANGES.test(verb)) return [{ kind: 'change' }];
  if (OPERATES.test(text)) return [{ kind: 'change' }, ...UNACCOUNTED];
  const runsStrings = /^(?:do|exec|execute|prepare|sp_executesql)$/.test(verb);
  const strings = tokens.filter(({ kind }) => runsStrings && kind === 'string');
  return [...UNACCOUNTED, ...strings.map(({ text }) => ({ kind: 'sql', text }) as const)];
}

/** A verb that writes counts wherever it stands: in a CTE, after `EXPLAIN ANALYZE` or in a block. */
function verbAt(words: readonly string[], index: number): Finding[] {
  const [before = '', word, next = ''] = [words[index - 1], words[index], words[index + 1]];
  if (word === 'drop' && before !== '.') return [{ kind: dropOf(words[0] === 'alter', next) }];
  if (word === 'truncate' && next !== '(' && before !== '.') return [{ kind: 'drop' }];
  if (word === 'overwrite' && before === 'insert') return [{ kind: 'destroy' }];
  if (word === 'into' || (word === 'insert' && next !== '(')) return [{ kind: 'change' }];
  return word === 'delete' || word === 'update' ? rowsAt(words, index) : [];
}

/** Tells a `DELETE` or `UPDATE` of one row from one of many, and of all. */
function rowsAt(words: readonly string[], index: number): Finding[] {
  const [before = '', word, next] = [words[index - 1], words[index], words[index + 1]];
  if (BEFORE_CLAUSE.test(before) && !(word === 'delete' && next === 'from'))
    return [{ kind: before === 'then' && word === 'delete' ? 'destroy' : 'change' }];
  const condition = conditionAfter(words, index);
  if (condition === undefined || ALL_ROWS.test(condition)) return [{ kind: word === 'delete' ? 'drop' : 'destroy' }];
  return [{ kind: ONE_ROW.test(condition) && !/ (?:or|xor|\|) /.test(condition) ? 'change' : 'destroy' }];
}

function dropOf(isAlter: boolean, object: string): 'change' | 'destroy' | 'drop' {
  if (/^(?:database|schema|table|tables|keyspace|tablespace|owned)$/.test(object)) return 'drop';
  const holdsNoData =
    /^(?:index|view|trigger|policy|function|procedure|constraint|default|not|foreign|primary|key|check|temporary)$/;
  return holdsNoData.test(object) && (isAlter || object !== 'foreign') ? 'change' : 'destroy';
}

/** The `WHERE` of the verb at `index`, up to the next such verb or the end of its statement. */
function conditionAfter(words: readonly string[], index: number): string | undefined {
  let depth = 0;
  let start: number | undefined;
  let end = index + 1;
  for (; end < words.length; end++) {
    const word = words[end];
    depth += Number(word === '(') - Number(word === ')');
    if (depth < 0 || word === 'delete' || word === 'update') break;
    if (depth === 0 && (word === 'select' || word === 'go')) break;
    if (depth === 0 && word === 'where') start ??= end + 1;
  }
  return start === undefined ? undefined : words.slice(start, end).join(' ');
}

/** The files and programs that a statement names. */
function reachAt(tokens: readonly Token[], words: readonly string[], index: number): Finding[] {
  const [verb, word = '', next] = [words[0], words[index], words[index + 1]];
  const stringAt = (at: number): string | undefined => (tokens[at]?.kind === 'string' ? tokens[at].text : undefined);
  const following = stringAt(index + 1);
  const isWhole = next === '(' && /^[,)]$/.test(words[index + 3] ?? '');
  const argument = (isWhole ? stringAt(index + 2) : undefined) ?? UNKNOWN;
  if (SHELL_RUNNERS.has(word)) return [{ kind: 'shell', text: following ?? argument }];
  if (next === '(' && FILE_READERS.has(word)) return [{ kind: 'read-file', text: argument }];
  if (next === '(' && FILE_WRITERS.has(word)) return [{ kind: 'write-file', text: argument }];
  if (following === undefined) return [];
  if (word === 'program' && verb === 'copy') return [{ kind: 'shell', text: following }];
  if (/^(?:outfile|dumpfile|into)$/.test(word) && verb !== 'insert') return [{ kind: 'write-file', text: following }];
  if (word === 'to' && verb === 'copy') return [{ kind: 'write-file', text: following }];
  const isSource = word === 'infile' || (/^(?:from|join)$/.test(word) && /[./]\D/.test(following));
  return isSource ? [{ kind: 'read-file', text: following }] : [];
}

function dataFileAt(tokens: readonly Token[], index: number): Finding[] {
  if (!/^(?:from|join|describe|summarize|table|pivot|,)$/.test(tokens[index]?.text ?? '')) return [];
  const [first, dot, extension] = tokens.slice(index + 1, index + 4).map(({ text }) => text);
  const text = (dot === '.' ? `${first}.${extension}` : first) ?? '';
  return /\.(?:[ct]sv|(?:nd)?jsonl?|parquet)(?:\.\w+)?$/i.test(text) ? [{ kind: 'read-file', text }] : [];
}

/** What keeps a query from being a plain read: a function that may write, or a column that holds secrets. */
function impurityAt(tokens: readonly Token[], words: readonly string[], index: number): readonly Finding[] {
  const { kind, text } = tokens[index] ?? { kind: 'symbol', text: '' };
  if (kind === 'string' || kind === 'symbol') return [];
  if (SECRETS.test(text)) return [{ kind: 'secret' }];
  const [before = '', next] = [words[index - 1], words[index + 1]];
  if (text === 'user' && (before === 'create' || words[index - 2] === 'mysql')) return [{ kind: 'secret' }];
  if (text === 'nextval' || (text === 'next' && next === 'value')) return [{ kind: 'change' }];
  if (next !== '(' || /^(?:as|with|recursive|copy)$/.test(before) || (index === 0 && text === 'copy')) return [];
  if (SERVER_CHANGERS.has(text)) return [{ kind: 'change' }, ...UNACCOUNTED];
  const isBuiltIn = kind === 'word' && (before !== '.' || words[index - 2] === 'pg_catalog');
  return isBuiltIn && (isPure(text) || FILE_READERS.has(text)) ? [] : UNACCOUNTED;
}
