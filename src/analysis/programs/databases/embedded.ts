import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { type Database, reportAction } from '../../languages/sql.ts';
import type { Line } from '../program.ts';
import { asksAboutItself, clientPath, redirectOutput, runGiven, runSqlFile, shellEscape } from './client.ts';

/** SQLite and DuckDB, whose database is a file. */

export function embedded({ command, options }: Line): string {
  if (asksAboutItself(options)) return UNKNOWN;
  const [name = '', ...statements] = options.operands;
  const path = name.replace(/^file:(?:\/\/)?([^?]*).*/s, '$1');
  if (/^(?:md|motherduck|https?|s3):|%/.test(path)) command.unknown(`the database ${name}`);
  const file = path === '' || path === ':memory:' ? undefined : path;
  const stored = file === undefined ? '' : read(command, file);
  const isTemporary = file === undefined || command.fileSystem.target(command.absolute(file)).zone === 'temp';
  const database: Database = {
    dialect: command.program === 'duckdb' ? 'duckdb' : 'sqlite',
    file,
    isScratch: isTemporary && ![...command.args, command.stdin ?? ''].some((text) => /\battach\b|\.open\b/i.test(text)),
    meta: (inner, line) => followDotCommand(inner, line, database),
  };
  const [first, firstFiles] = [options.values('-cmd'), options.values('-init')];
  const before = first.length + firstFiles.length > 0 ? runGiven(command, database, first, firstFiles) : '';
  const given = [...statements, ...options.values('-c', '-s')];
  return derivedFrom(stored, before, runGiven(command, database, given, options.values('-f')));
}

const ONLY_SHOWS =
  /^(?:tables?|schema|fullschema|indexes|indices|databases|dbinfo|dump|show|mode|headers?|width|separator|nullvalue|timer|timeout|print|echo|bail|changes|stats|eqp|help|quit|exit|q|maxrows)$/;

function followDotCommand(command: Command, line: string, database: Database): string | undefined {
  if (line.startsWith('#')) return undefined;
  const [, name = '', rest = ''] = /^\.\s*(\w*)\s*(.*)$/s.exec(line) ?? [];
  const is = (...names: readonly string[]): boolean => name.length > 1 && names.some((full) => full.startsWith(name));
  const words = rest.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const [operand = '', ...others] = words.filter((word) => !word.startsWith('-'));
  if (ONLY_SHOWS.test(name)) return void reportAction(command, 'read', line, database);
  if (words.length > 1 || /['"\\]/.test(rest)) command.unknown(`the command ${line}`, 'code');
  if (is('shell', 'system')) return shellEscape(command, rest.replace(/^(['"])(.*)\1$/, '$2'));
  const path = clientPath(command, operand);
  if (is('output', 'once', 'backup', 'save', 'clone', 'log'))
    return redirectOutput(command, rest.startsWith('|') ? rest : (others.at(-1) ?? operand));
  if (is('read') && !path.startsWith('|')) return runSqlFile(command, path, database);
  if (is('read', 'import', 'restore', 'open')) {
    reportAction(command, is('restore') ? 'drop' : 'change', line, database);
    return path.startsWith('|') ? shellEscape(command, path.slice(1)) : read(command, path);
  }
  return void command.unknown(`the command ${line}`, 'code');
}
