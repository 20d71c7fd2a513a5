import { isLoopback } from '../../core/address.ts';
import type { ServiceAction } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { expandHome } from '../../core/paths/path.ts';
import { derivedFrom, FETCHED, isResolved, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { read, write } from '../files/actions.ts';
import { request } from '../servers/requests.ts';
import { examine, type Finding } from './sql/statement.ts';
import { type Dialect, LEXICONS, splitSql, sqlComments } from './sql/tokens.ts';

export interface Database {
  /** If it is not known, the text is read in every dialect, and all that any of them finds counts. */
  readonly dialect?: Dialect | undefined;
  readonly host?: string | undefined;
  /** The files and programs that statements name are the client's, and not the server's. */
  readonly ownsFiles?: boolean;
  /** The file that is the database. What changes the one changes the other. */
  readonly file?: string;
  /** It lives in memory or in a temp folder, so nothing in it is anybody's data. */
  readonly isScratch?: boolean;
  /** Follows one of the client's own commands, and returns what it prints. Without this, each is unknown. */
  readonly meta?: (command: Command, line: string) => string | undefined;
}

const URL = /^[a-z][a-z\d]+:\/\//i;
const LONGEST_QUOTE = 120;

/** Reports what SQL does to a database and to the machine that serves it. Returns what it prints. */
export function runSql(caller: Command, source: string, database: Database = {}): string {
  if (source.length > LIMITS.sourceBytes) {
    caller.unknown('the SQL is longer than the limit of 1 MiB', 'limit');
    return UNKNOWN;
  }
  const command = caller.deeper();
  if (!command) return UNKNOWN;
  const what = `the SQL given to ${command.program}`;
  // A fetched value inside a string, such as an id, is data, though it could break out of its quotes.
  if (source.replace(/'[^']*'/g, '').includes(FETCHED)) command.emit({ kind: 'run', code: 'downloaded', what });
  else if (!isResolved(source)) command.unknown(`part of ${what}`, 'code');
  const printed: (string | undefined)[] = [];
  const seen = new Set<string>();
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  const lexicons = database.dialect ? LEXICONS[database.dialect] : Object.values(LEXICONS).flat();
  command.noteSource(source, (text) => sqlComments(text, lexicons));
  for (const lexicon of lexicons) {
    for (const piece of splitSql(source, lexicon)) {
      command.analysis.budget.step();
      if (piece.kind === 'meta') {
        if (isNew(piece.text)) printed.push(followMeta(command, piece.text, database));
        continue;
      }
      command.analysis.budget.items(piece.tokens.length);
      // A dump holds thousands of statements of one kind, and the first stands for them all.
      const findings = examine(piece.tokens, lexicon).filter((finding) => isNew(JSON.stringify(finding)));
      const quote = piece.text.trim().replace(/\s+/g, ' ').slice(0, LONGEST_QUOTE);
      if (isNew('read')) reportAction(command, 'read', quote, database);
      printed.push(...findings.map((finding) => report(command, finding, quote, database)));
    }
  }
  return derivedFrom(source, ...printed);
}

function followMeta(command: Command, line: string, { meta }: Database): string | undefined {
  return meta ? meta(command, line) : void command.unknown(`the client command ${line}`, 'code');
}

/** Reports that a database is read or changed. */
export function reportAction(
  command: Command,
  action: ServiceAction,
  what: string,
  { host, file, isScratch }: Database,
): void {
  if (file !== undefined && action !== 'read') write(command, file, { mode: 'edit' });
  if (!isScratch) command.emit({ kind: 'service', action, service: command.program, what, ...(host && { host }) });
}

function report(command: Command, finding: Finding, quote: string, database: Database): string | undefined {
  const { host, ownsFiles } = database;
  const server =
    ownsFiles || host === undefined || isLoopback(host) ? command : command.at({ kind: 'ssh', name: host });
  const pathOf = (typed: string): string => expandHome(typed, server.fileSystem.home);
  switch (finding.kind) {
    case 'unknown':
      return void command.unknown(`the SQL ${quote}`, 'code');
    case 'secret':
      return void command.emit({ kind: 'secret', action: 'fetch', what: `what may be a secret through ${quote}` });
    case 'sql':
      return runSql(command, finding.text, database);
    case 'shell':
      reportAction(command, 'change', quote, { host });
      return server.shell(finding.text);
    case 'read-file':
      return URL.test(finding.text) ? request(command, { url: finding.text }) : read(server, pathOf(finding.text));
    case 'write-file':
      if (URL.test(finding.text)) return request(command, { url: finding.text, method: 'PUT', uploads: true });
      return void write(server, pathOf(finding.text));
    default:
      return void reportAction(command, finding.kind, quote, database);
  }
}
