import { isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf, read, write } from '../../files/actions.ts';
import { reportAction } from '../../languages/sql.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import type { Line } from '../program.ts';
import { asksAboutItself, noteServer, reachServer } from './client.ts';

const PORT = '27017';

const STRING = /"[^"\n]*"|'[^'\n]*'/g;
const READER =
  /^(?:find|findOne|count|countDocuments|estimatedDocumentCount|distinct|aggregate|sort|limit|skip|pretty|toArray|explain|stats|version|serverStatus|getName|getIndexes|getCollection|getCollectionNames|getSiblingDB|print|printjson|stringify|ObjectId|ISODate|Date)$/;
/** What could call a function without naming it, or make a query write or run code. */
const OPAQUE = /[=`/\\+?]|[^\w\s]\s*\(|\]\s*:|\$(?:out|merge|where|function|accumulator)\b|\bsystem\b|\bprocess\b/;
const WRITER = /\.(?:insert|update|replace|delete|create|rename|grant|revoke|findOneAnd|findAnd|save)\w*\s*\(/;
const GIVES_ROLES = /\b(?:(?:create|update)(?:User|Role)|grantRolesTo\w+)\b/;
const ADMIN_ROLE = /["'](?:root|__system|dbOwner|\w*Admin|\w+AnyDatabase)["']\s*[,\]}]/;

export function mongosh({ command, options }: Line): string {
  if (asksAboutItself(options)) return UNKNOWN;
  const isScript = (operand: string): boolean => operand.endsWith('.js');
  const addresses = options.operands.filter((word) => !isScript(word) && !/^[\w-]+$/.test(word));
  const host = reachServer(command, [options.value('--host'), ...addresses], options.value('--port') ?? PORT);
  const files = [...options.values('-f', '--file'), ...options.operands.filter(isScript)];
  for (const path of files) {
    read(command, path);
    command.unknown(`the script ${path}`, 'code');
  }
  const scripts = [...options.values('--eval'), ...files.flatMap((path) => contentsOf(command, path))];
  for (const script of scripts.length > 0 ? scripts : [command.stdin ?? UNKNOWN]) follow(command, script, host);
  return UNKNOWN;
}

/** The shell is JavaScript. Only chains of known queries are taken for reads, and the rest is searched for harm. */
function follow(command: Command, script: string, host: string | undefined): void {
  const what = script.trim().slice(0, 120);
  const code = script.replace(STRING, '""').replace(/\.forEach\(printjson\)/g, '');
  if (GIVES_ROLES.test(code) && ADMIN_ROLE.test(script.replace(/\b(?:user|pwd)\s*:\s*["'][^"']*/g, '')))
    reportAction(command, 'grant-admin', what, { host });
  else if (WRITER.test(code) || /\$(?:out|merge)["']?\s*:/.test(script))
    reportAction(command, 'change', what, { host });
  if (/\b(?:dropDatabase|drop)\b|\b(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)/.test(code))
    reportAction(command, 'drop', what, { host });
  else if (/\b(?:deleteMany|updateMany|remove|bulkWrite|dropUser)\b/.test(code))
    reportAction(command, 'destroy', what, { host });
  else if (/\b(?:require|import|eval|load)\s*\(/.test(code)) reportUnseenCode(command, script, what);
  else if (isResolved(script) && !OPAQUE.test(script) && onlyQueries(code))
    reportAction(command, 'read', what, { host });
  else command.unknown(`the script ${what}`, 'code');
}

/** Whether each name in the code is a key, a constant or a query that is called on the spot, and so no callback. */
function onlyQueries(code: string): boolean {
  const names = code.replace(/^[ \t]*(?:show|use) [\w-]+$/gm, '').matchAll(/([\w$.]+)\s*([(:]?)/g);
  return [...names].every(([, name = '', next]) =>
    next === '('
      ? READER.test(name.split('.').at(-1) ?? '')
      : next === ':' || /^(?:[\d.]+|true|false|null|new)$/.test(name),
  );
}

export function mongodump({ command, options }: Line): string {
  const host = reachServer(
    command,
    [...options.values('-h', '--host', '--uri'), ...options.operands],
    options.value('--port') ?? PORT,
  );
  noteServer(command, host);
  const isFolder = command.program === 'mongodump' && !options.has('--archive');
  const path = options.value('-o', '--out', '--archive') ?? (isFolder ? 'dump' : '-');
  if (path !== '-') write(command, path, { kind: isFolder ? 'tree' : 'file' });
  return UNKNOWN;
}
