import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { type Database, reportAction, runSql } from '../../languages/sql.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import type { Options } from '../options.ts';
import type { Line } from '../program.ts';
import {
  asAddress,
  asksAboutItself,
  clientPath,
  noteServer,
  reachServer,
  redirectOutput,
  runGiven,
  runSqlFile,
  shellEscape,
} from './client.ts';

function serverOf(command: Command, options: Options): string | undefined {
  const { env } = command.frame;
  const databases = [...options.values('-d', '--dbname'), options.operands[0], env.get('PGDATABASE')];
  const host = options.value('-h', '--host') ?? env.get('PGHOST');
  const port = options.value('-p', '--port') ?? env.get('PGPORT') ?? '5432';
  return reachServer(command, [...databases.map(asAddress), host, env.get('PGHOSTADDR')], port);
}

export function psql({ command, options }: Line): string {
  if (asksAboutItself(options)) return UNKNOWN;
  const database: Database = {
    dialect: 'postgres',
    host: serverOf(command, options),
    meta: (inner, line) => followMeta(inner, line, database),
  };
  for (const target of options.values('-o', '--output')) redirectOutput(command, target);
  // A variable is pasted into statements as it is.
  for (const setting of options.values('-v', '--set', '--variable')) {
    if (/^\w+=(?:\d+|on|off|terse)$/.test(setting)) continue;
    command.unknown(`the psql variable ${setting}`, 'code');
    runSql(command, setting.replace(/^\w*=/, ''), database);
  }
  const statements = [...(options.has('-l', '--list') ? ['\\l'] : []), ...options.values('-c', '--command')];
  return runGiven(command, database, statements, options.values('-f', '--file'));
}

const DESCRIBES = /^(?:d(?!eu|es|ew)[a-zA-Z]*|l|list|z|s[fv]|conninfo)\+?$/;
const FORMATS = /^(?:[axtqHCf]|pset|timing|q?echo|quit|set (?:ON_ERROR_STOP|VERBOSITY|ECHO|QUIET))$/;

function followMeta(command: Command, line: string, database: Database): string | undefined {
  const [, name = '', rest = ''] = /^\\(!|[\w+]*)\s*(.*)$/s.exec(line) ?? [];
  if (line === '\\\\') return undefined;
  if (name === '!') return shellEscape(command, rest);
  if (name === 'copy') {
    const statement = `copy ${rest.replace(/\b(from|to)\s+(?!p?std|program\b)([^\s'()]+)(?=[^)]*$)/i, "$1 '$2'")}`;
    return runSql(command, statement, { ...database, ownsFiles: true });
  }
  for (const [, source = ''] of rest.matchAll(/`([^`]*)`/g)) shellEscape(command, source);
  if (rest.includes('`')) command.unknown(`what the shell adds to ${line}`, 'code');
  if (/;./.test(rest)) runSql(command, rest.slice(rest.indexOf(';')), database);
  if (/^(?:i|ir|include|include_relative)$/.test(name)) return runSqlFile(command, clientPath(command, rest), database);
  if (/^(?:o|out|g|gx|w|write)$/.test(name)) redirectOutput(command, rest.replace(/^\([^)]*\)\s*/, ''));
  else if (name === 'gexec') reportUnseenCode(command, UNKNOWN, 'the statements that \\gexec is handed');
  else if (DESCRIBES.test(name)) reportAction(command, 'read', line, database);
  else if (!FORMATS.test(name) && !FORMATS.test(`${name} ${rest.split(/\s/)[0]}`))
    command.unknown(`the psql command ${line}`, 'code');
  return undefined;
}

export function postgresUtility({ command, options }: Line): string {
  noteServer(command, serverOf(command, options));
  return UNKNOWN;
}
