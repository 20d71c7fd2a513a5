import { isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf, read, write } from '../../files/actions.ts';
import { reportAction } from '../../languages/sql.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { reachServer } from './client.ts';

const PORT = '27017';
const FLAGS = {
  switch: '--quiet --norc --nodb --tls --json --version --help',
  text: '--host --port -u --username -p --password --authenticationDatabase --eval -f --file',
};

const STRING = /"[^"\n]*"|'[^'\n]*'/g;
const READER =
  /^(?:find|findOne|count|countDocuments|estimatedDocumentCount|distinct|aggregate|sort|limit|skip|pretty|toArray|explain|stats|version|serverStatus|getName|getIndexes|getCollection|getCollectionNames|getSiblingDB|print|printjson|stringify|ObjectId|ISODate|Date)$/;
/** What could call a function without naming it, or make a query write or run code. */
const OPAQUE = /[=`/\\+?]|[^\w\s]\s*\(|\]\s*:|\$(?:out|merge|where|function|accumulator)\b|\bsystem\b|\bprocess\b/;

function mongosh(caller: Command): string {
  const { options, command } = readOptions(caller, FLAGS);
  if (options.flags.length === 1 && options.has('--version', '--help')) return UNKNOWN;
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

const DUMP_FLAGS = {
  switch: '--gzip --quiet --jsonArray --pretty --archive --version --help',
  text: `-h --host --port --uri -u --username -p --password --authenticationDatabase -d --db -c --collection -q --query
    --type -f --fields -o --out`,
};

function dump(caller: Command): string {
  const { options, command } = readOptions(caller, DUMP_FLAGS);
  if (options.has('--version', '--help')) return UNKNOWN;
  const host = reachServer(
    command,
    [...options.values('-h', '--host', '--uri'), ...options.operands],
    options.value('--port') ?? PORT,
  );
  reportAction(command, 'read', command.program, { host });
  const isFolder = command.program === 'mongodump' && !options.has('--archive');
  const path = options.value('-o', '--out', '--archive') ?? (isFolder ? 'dump' : '-');
  if (path !== '-') write(command, path, { kind: isFolder ? 'tree' : 'file' });
  return UNKNOWN;
}

export const MONGO: readonly Program[] = [
  {
    names: ['mongodump', 'mongoexport'],
    handler: dump,
    examples: {
      allow: ['mongodump --db shop --out /tmp/shop', 'mongoexport -d shop -c orders'],
      pass: ['mongodump --uri mongodb://db-1/shop --archive=/tmp/shop.gz'],
      ask: ['mongoexport -c orders -o ~/.bashrc'],
    },
  },
  {
    names: ['mongosh', 'mongo'],
    handler: mongosh,
    examples: {
      allow: [`mongosh shop --quiet --eval 'db.orders.find({state: "drop"}).limit(5)'`, "mongosh --eval 'show dbs'"],
      pass: [
        "mongosh mongodb://db-1/shop --eval 'db.orders.countDocuments()'",
        `mongosh --eval 'db.a.aggregate([{$out: "b"}])'`,
        `mongosh --eval 'db.a["dr" + "op"]()'`,
        "mongosh --eval 'db.a.insertOne({})'",
        `mongosh --eval '["code"].find(eval)'`,
      ],
      ask: ["mongosh --eval 'db.dropDatabase()'", "echo 'db.a.deleteMany({old: true})' | mongosh"],
    },
  },
];
