import type { ProgramTable } from '../../../core/program.ts';
import { isSecretName } from '../../../core/secrets/variables.ts';
import { isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { reportAction } from '../../languages/sql.ts';
import { applyAction } from '../actions.ts';
import { parseOptions } from '../options.ts';
import { matchCommand } from '../patterns.ts';
import type { Line } from '../program.ts';
import { reachServer } from './client.ts';

/** The commands of Redis, which come as operands or as lines of input, in any letter case. */
const COMMANDS: ProgramTable = {
  names: [],
  commands: {
    read: [
      'ping|echo|info|time|dbsize|lastsave|role|select|keys|scan|exists|type|ttl|pttl|randomkey|object|get|mget|strlen|getrange',
      'hget|hmget|hgetall|hkeys|hvals|hlen|hexists|hscan|lrange|llen|lindex|smembers|scard|sismember|sscan|sinter|sunion|sdiff',
      'zrange|zrevrange|zrangebyscore|zcard|zcount|zscore|zrank|zscan|xrange|xrevrange|xlen|xinfo|xpending|json.get|pubsub',
      'client list|info',
      'memory usage|stats|doctor',
      'slowlog get|len',
      'cluster info|nodes|slots|shards',
      'config get maxmemory*|maxclients|appendonly|save|dir|databases|timeout $',
    ],
    change: [
      'set*|mset|hset|hmset|hdel|incr*|decr*|*push|*pop|sadd|srem|zadd|zrem|xadd|expire|persist|publish|rename',
      'acl setuser',
      'config set',
      'client kill',
    ],
    sensitive: ['config get', 'acl list|getuser', 'monitor'],
    disrupt: ['shutdown', 'config set dir|dbfilename|requirepass|protected-mode', 'module load'],
    'grant-admin': ['acl setuser ** +@all|allcommands|+@admin|+@dangerous'],
    'make-public': ['acl setuser ** nopass'],
    destroy: ['del|unlink|ltrim|xtrim|swapdb|replicaof|slaveof', 'cluster reset'],
    drop: ['flushall|flushdb', 'eval *flushall*|*flushdb*'],
  },
};

/** With these the client sends reads of its own, and takes no commands. */
const SURVEYS = ['--scan', '--bigkeys', '--memkeys', '--hotkeys', '--stat', '--latency', '--latency-history', '--rdb'];

const SHOWS_VALUES =
  /^(?:(?:h?m?|json\.)get|getrange|hgetall|hvals|[hsz]scan|[lxz](?:rev)?range\w*|lindex|smembers|sinter|sunion|sdiff)$/;

export function redis({ command, options }: Line): string {
  const host = reachServer(command, options.values('-h', '-u'), options.value('-p') ?? '6379');
  if (options.operands.length > 0) return follow(command, options.operands, host);
  if (options.has('-v', '--version', '--help')) return UNKNOWN;
  if (options.has(...SURVEYS)) return follow(command, ['scan'], host);
  const lines = (command.stdin ?? UNKNOWN).split('\n').filter((line) => line.trim() !== '');
  if (!lines.every(isResolved)) command.unknown(`the commands given to ${command.program}`, 'code');
  for (const line of lines) follow(command, line.replace(/["']/g, '').trim().split(/\s+/), host);
  return UNKNOWN;
}

/** Whether a command shows the value of a key or field that is named for a secret or a login. */
function readsSecret([verb = '', ...names]: readonly string[]): boolean {
  const isSecret = (name: string): boolean => isSecretName(name.replace(/\W/g, '_')) || /^sess(?:ions?)?\b/.test(name);
  return SHOWS_VALUES.test(verb) && names.some(isSecret);
}

function follow(command: Command, words: readonly string[], host: string | undefined): string {
  const operands = words.map((word) => word.toLowerCase());
  const match = matchCommand(COMMANDS, parseOptions(['--', ...operands], {}));
  // One key that is spelt out is as one row of a table.
  const isOneKey = /^(?:del|unlink)$/.test(operands[0] ?? '') && operands.length === 2 && operands.every(isResolved);
  const action = isOneKey ? 'change' : readsSecret(operands) ? 'sensitive' : match.action;
  if (words.some((word) => word.includes(SECRET))) command.unknown(`a secret given to ${command.program}`);
  if (action === 'read' || action === 'change' || action === 'destroy' || action === 'drop')
    reportAction(command, action, words.slice(0, 3).join(' '), { host });
  else applyAction(command, COMMANDS, { ...match, action, operands, args: [], inputs: [] });
  return UNKNOWN;
}
