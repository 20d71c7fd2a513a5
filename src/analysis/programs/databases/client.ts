import { isLoopback } from '../../../core/address.ts';
import { derivedFrom, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf, isStandardInput, read, write } from '../../files/actions.ts';
import { type Database, reportAction, runSql } from '../../languages/sql.ts';
import { portOf } from '../../processes/running.ts';
import { hostBehind } from '../../servers/loopback.ts';
import { hostOf } from '../../servers/requests.ts';
import { amend } from '../amend.ts';
import { likelyInputFile } from '../input.ts';
import type { Options } from '../options.ts';
import { withHome } from '../words.ts';

/** What database clients share: finding the server, and finding the statements. */

/**
 * Reports a connection to each server among host names, URLs and `host=` settings, and returns the farthest. A tunnel
 * on loopback leads to the host behind it. `port` is the one that the client takes unless an address names another.
 */
export function reachServer(
  command: Command,
  addresses: readonly (string | undefined)[],
  port?: string,
): string | undefined {
  const given = addresses.flatMap((address) => address || []);
  const hosts = given.flatMap(hostsIn);
  const named = given.flatMap(
    (address) => /(?:\bport\s*=\s*|:)(\d+)(?:[\s/?&,]|$)/.exec(address.replace(/.*@/, ''))?.[1] ?? [],
  );
  const local = hosts.every(isLoopback) ? portOf(named[0] ?? port) : undefined;
  const behind = hostBehind(command, local);
  const far = behind === undefined ? hosts.filter((host) => !isLoopback(host)) : [behind];
  for (const host of far) command.emit({ kind: 'network', direction: 'connect', host, carries: 'nothing' });
  return far[0] ?? hosts[0];
}

/** Puts the server on the action that a program's entry reports. */
export function noteServer(command: Command, host: string | undefined): undefined {
  if (host) amend(command, { host });
}

/** Whether a client only prints its version or its help. */
export function asksAboutItself(options: Options): boolean {
  return options.flags.length === 1 && options.has('-V', '--version', '-version', '--help', '-help', '-?');
}

function hostsIn(address: string): string[] {
  if (address.startsWith('/')) return [];
  // A password is often a variable, and says nothing of the server.
  const bare = address.replace(/(?<=:\/\/)[^/@]*@/, '');
  if (!isResolved(bare) || /(?:service|options)\s*=|\?[^?]*%/.test(bare)) return [UNKNOWN];
  const named = [...bare.matchAll(/host(?:addr)?\s*=\s*([^\s&]*)/g)].map(([, host = '']) => hostOf(host));
  const hasOwnHost = bare.includes('://') ? !bare.includes(':///') : !bare.includes('=');
  return hasOwnHost ? [hostOf(bare), ...named] : named;
}

/** An operand that names a database may instead be a whole address. */
export function asAddress(operand: string | undefined): string | undefined {
  return operand !== undefined && (/:\/\/|=/.test(operand) || !isResolved(operand)) ? operand : undefined;
}

/** Follows a file of SQL. An error message would show any line of it. */
export function runSqlFile(command: Command, path: string, database: Database): string {
  if (isStandardInput(path)) return runSqlInput(command, database);
  read(command, path);
  const sources = contentsOf(command, path);
  if (sources.length === 0) reportUnseen(command, `the SQL in ${path}`, 'code', database);
  return derivedFrom(...sources.map((source) => runSql(command, source, database)));
}

/** Whatever statements that cannot be seen do, they reach the database. */
function reportUnseen(command: Command, what: string, cause: 'code' | 'typing', database: Database): void {
  command.unknown(what, cause);
  reportAction(command, 'read', what, database);
}

/** Follows what is piped or redirected in. */
function runSqlInput(command: Command, database: Database): string {
  const { stdin } = command;
  if (stdin === undefined) reportUnseen(command, `an interactive ${command.program} session`, 'typing', database);
  const source = likelyInputFile(command);
  if (source) {
    const reader = command.with({ place: source.place });
    for (const text of contentsOf(reader, source.target.path)) runSql(command, text, database);
  }
  return runSql(command, stdin ?? '', database);
}

/** Follows the statements and files that the arguments give, or else the input. */
export function runGiven(
  command: Command,
  database: Database,
  statements: readonly string[],
  files: readonly string[] = [],
): string {
  if (statements.length + files.length === 0) return runSqlInput(command, database);
  return derivedFrom(
    ...statements.map((statement) => runSql(command, statement, database)),
    ...files.map((path) => runSqlFile(command, path, database)),
  );
}

/** A path as a client's own command takes it. Each client has its own quoting, so only the plainest is resolved. */
export function clientPath(command: Command, typed: string): string {
  const [, , quoted, bare] = /^(?:(['"])([^'"\\]*)\1|([^'"\\\s]*))$/.exec(typed) ?? [];
  return withHome(command, quoted ?? bare ?? UNKNOWN);
}

/** Sends a client's output to a file, or after `|` to a shell command. */
export function redirectOutput(command: Command, typed: string): undefined {
  const target = typed.startsWith('|') ? typed : clientPath(command, typed);
  if (target.startsWith('|')) command.with({ stdin: UNKNOWN }).shell(target.slice(1));
  else if (target !== '' && target !== 'stdout') write(command, target);
}

/** Runs a client's shell escape. */
export function shellEscape(command: Command, source: string): string | undefined {
  if (source === '') return void command.unknown('an interactive shell', 'typing');
  return command.with({ stdin: undefined }).shell(source);
}
