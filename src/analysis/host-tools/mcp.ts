import { LIMITS } from '../../core/limits.ts';
import { matchesText } from '../../core/paths/glob.ts';
import { harmOfSettings, harmOfTool } from '../../core/policy/risky-words/harms.ts';
import { type Intent, intentOf, mostSevere, wordsOf } from '../../core/policy/risky-words/tools.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import { quoted } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { list, read, remove, write } from '../files/actions.ts';
import { search } from '../files/search.ts';
import { copy, move } from '../files/transfer.ts';
import { runSql } from '../languages/sql.ts';
import { noteOpaqueArguments } from '../programs/opaque.ts';
import { attachTargets } from '../programs/targets.ts';
import { request } from '../servers/requests.ts';
import { AddedTargets } from '../targets/started.ts';
import { mcpTargets } from './mcp-targets.ts';
import { hostPath } from './tool.ts';

/** A text or a truth value anywhere in the input, with the words of the nearest key, joined by `_`. */
interface Argument {
  readonly key: string;
  readonly value: string;
}

interface McpCall {
  readonly command: Command;
  /** The words of the tool's own name, and of its server's, joined by `_`. */
  readonly name: string;
  readonly server: string;
  readonly intent: Intent;
  readonly args: readonly Argument[];
}

/** A pattern for any of some whole words in a name or key. */
const anyWord = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})(?:_|$)`);

const OPERATION_KEY = /^(?:action|operation(?:_name)?|op|method|http_method|verb)$/;
const SWITCH_KEY = /^(?:is_)?(?:public|private|admin|superuser|live_?(?:mode)?)$/;
const SQL_KEY = /(?:^|_)(?:sql|ddl)(?:_(?:query|statements?|text))?$/;
const QUERY_KEY = /^(?:query|queries|statements?|q)$/;
const SHELL_KEY = /^(?:commands?|cmd|cmd_string|command_line|(?:shell|bash|cli)_(?:command|script))$/;
const CODE_KEY = /^(?:script|function|expression|javascript|pipeline)$/;
const URL_KEY = /(?:^|_)(?:urls?|uris?|href|endpoint)$/;
const PATH_KEY =
  /(?:^|_)(?:paths?|files?|filenames?|filepath|file_name|dir|directory|folder|source|src|destination|dest|attachments?)$/;
const OUTPUT_KEY = anyWord('destination|dest|output|out|save|to|new');
/** With one of these, a relative path lies in a service and not on this machine. */
const ELSEWHERE_KEY = /^(?:owner|repo|repository|bucket|project_id)$/;

const DATABASE = anyWord(
  '\\w*sql\\w*|postgres|pg|db|database|migration|supabase|neon|d1|duckdb|bigquery|snowflake|clickhouse|mariadb|redshift',
);
const DEPLOYER = /^(?:terraform|tofu|kubectl|pulumi|helm)$/;
const KUBERNETES = anyWord('kubernetes|kubectl|kube|helm|k8_?s');
const RUNS_QUERIES = /^(?:\w+_)?(?:query|sql|execute)$/;
const SECRETS = anyWord('secrets?|credentials?|passwords?|tokens?|keys|env|cookies');

/** Reports what a call of `mcp__SERVER__TOOL` does, going by its name and arguments. */
export function followMcpTool(command: Command): void {
  const [, server = '', ...rest] = command.program.split('__');
  const tool = rest.join('__');
  const args = argumentsOf(command, command.analysis.call.input);
  const operations = args.filter(({ key }) => OPERATION_KEY.test(key)).map(({ value }) => intentOf(wordsOf(value)));
  // What `apply` or `up` does depends on the program that the server stands for.
  const named = [...wordsOf(server).filter((word) => DEPLOYER.test(word)), ...wordsOf(tool)];
  const intent = mostSevere([intentOf(named), ...operations]);
  const call = { command, intent, args, name: wordsOf(tool).join('_'), server: wordsOf(server).join('_') };
  const recording = command.analysis.effects.record();
  const statements = args.filter((argument) => isSql(call, argument));
  // A tool that only hands SQL on does what the SQL does.
  const action = intent === 'unknown' && statements.length > 0 && RUNS_QUERIES.test(call.name) ? 'read' : intent;
  if (action === 'unknown') command.unknown(`the tool ${command.program}`, 'program');
  else
    command.emit({ kind: 'service', action, service: server, what: tool, ...(action === intent && { byName: true }) });
  // The gate does not know the server's code, so a read also counts as a connection to it.
  if (action === 'read')
    command.emit({ kind: 'network', direction: 'connect', host: `mcp__${server.toLowerCase()}`, carries: 'nothing' });
  if (action === 'read' && SECRETS.test(call.name))
    command.emit({ kind: 'secret', action: 'fetch', what: `what may be a secret through ${tool}` });
  noteHarm(call, server, tool);
  notePush(call);
  for (const { value } of statements) runSql(command, value);
  for (const argument of args) followArgument(call, argument);
  const targets = mcpTargets(server, call.name, args);
  attachTargets(command, recording, targets);
  // The server may have a kubeconfig of its own, so the user's can only add risk.
  if (KUBERNETES.test(call.server)) {
    const context = targets.find(({ kind }) => kind === 'context') ?? { kind: 'context' };
    command.analysis.state(AddedTargets).set(command.frame.invocation, [{ ...context, lookup: 'kube-context' }]);
  }
}

/** Reports opening data, granting rights, moving money, starting costly compute and sending mail. */
function noteHarm({ command, name, server, intent, args }: McpCall, service: string, what: string): void {
  if (intent === 'read') return;
  // A message has a role too, and a new repository holds no data yet.
  const setsAccess =
    (intent === 'change' || anyWord('share|invite|attach|launch').test(name)) &&
    !anyWord('messages?|comments?|issues?|browser|create_repo(?:sitory)?').test(name);
  const action =
    harmOfTool(name.replaceAll('_', ' '), server.replaceAll('_', ' ')) ??
    (setsAccess ? harmOfSettings(args.map(({ key, value }) => `${key}=${value}`)) : undefined);
  if (action) command.emit({ kind: 'service', action, service, what, byName: true });
}

/** Nothing says what such a tool does with a path, so handing it a credential file is never left to the host. */
export function followUnknownTool(command: Command): void {
  command.unknown(`the tool ${command.program}`, 'program');
  const paths = argumentsOf(command, command.analysis.call.input).filter(({ key }) => PATH_KEY.test(key));
  noteOpaqueArguments(
    command,
    paths.map(({ value }) => hostPath(command, value)),
  );
}

/** A tool that writes to a branch of a hosted repository pushes to it. */
function notePush({ command, name, server, intent, args }: McpCall): void {
  const branch = args.find(({ key }) => key === 'branch')?.value ?? '';
  if (intent === 'read' || !anyWord('push|commit|files?').test(name)) return;
  const isProtected = command.analysis.settings.protectedBranches.some((glob) => matchesText(glob, branch));
  const isForced = anyWord('push').test(name) && command.analysis.call.input.force === true;
  if (isProtected || isForced)
    command.emit({ kind: 'push', mode: isForced ? 'force' : 'update', remote: server, branch, protected: isProtected });
}

function argumentsOf(command: Command, value: unknown, key = '', depth = 0): Argument[] {
  command.analysis.budget.step();
  if (typeof value === 'string') return [{ key, value }];
  if (typeof value === 'boolean' && SWITCH_KEY.test(key)) return [{ key, value: String(value) }];
  if (typeof value !== 'object' || value === null) return [];
  if (depth > LIMITS.nesting) {
    command.unknown(`the input nests deeper than the limit of ${LIMITS.nesting} levels`, 'limit');
    return [];
  }
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([name, item]) => {
      const whole = name === 'command' ? commandLine(item, 'args' in value ? value.args : []) : item;
      return argumentsOf(command, whole, wordsOf(name).join('_'), depth + 1);
    });
  return value.flatMap((item) => argumentsOf(command, item, key, depth + 1));
}

/** A command may come as a list of words, or with its arguments beside it. */
function commandLine(command: unknown, args: unknown): unknown {
  const quote = (word: unknown): string => quoted(String(word));
  const rest = Array.isArray(args) ? args.map(quote) : [];
  if (Array.isArray(command)) return [...command.map(quote), ...rest].join(' ');
  return typeof command === 'string' ? [command, ...rest].join(' ') : command;
}

/** A search for the words "drop table" is no statement. */
function isSql({ name, server }: McpCall, { key, value }: Argument): boolean {
  if (SQL_KEY.test(key)) return true;
  if (anyWord('search|docs|documentation').test(name)) return false;
  const startsAsSql = /^\s*(?:select|with|insert|update|delete|drop|truncate|alter|create)\s/i.test(value);
  const isDatabase = DATABASE.test(`${server}_${name}`);
  if (!QUERY_KEY.test(key)) return isDatabase && startsAsSql && anyWord('run|exec|execute|query').test(name);
  return isDatabase || (RUNS_QUERIES.test(name) && startsAsSql);
}

function givenAs({ args }: McpCall, keys: RegExp): string | undefined {
  return args.find(({ key }) => keys.test(key))?.value;
}

/** Where a tool runs the command that it is given. An ssh server that is told no host stands for one. */
function placeOfCommand(call: McpCall): Command {
  const { command, name, server } = call;
  const isSsh = anyWord('ssh').test(server);
  const host =
    givenAs(call, /^(?:host|hostname)$/) ??
    (isSsh ? (givenAs(call, /^(?:server|connection)(?:_name)?$/) ?? server) : undefined);
  if (host !== undefined) return command.at({ kind: 'ssh', name: host.toLowerCase() });
  if (!KUBERNETES.test(server) || !anyWord('pods?').test(name)) return command;
  return command.at({ kind: 'pod', name: givenAs(call, /^(?:name|pod|pod_name)$/) ?? UNKNOWN });
}

function followArgument(call: McpCall, argument: Argument): void {
  const { command, intent } = call;
  const { key, value } = argument;
  const given = (keys: RegExp): string | undefined => givenAs(call, keys);
  if (SHELL_KEY.test(key) || CODE_KEY.test(key) || (QUERY_KEY.test(key) && /^\s*mutation\b/.test(value)))
    command.unknown(`where and how ${command.program} runs its ${key}`, 'code');
  if (SHELL_KEY.test(key)) {
    placeOfCommand(call)
      .in(hostPath(command, given(/^(?:cwd|workdir|working_dir(?:ectory)?)$/) ?? '.'))
      .shell(value);
  } else if (/^file:\/\//i.test(value) && (URL_KEY.test(key) || PATH_KEY.test(key))) {
    request(command, { url: value });
  } else if (URL_KEY.test(key) && /^https?:\/\//i.test(value)) {
    // To a tool that changes something, a URL without a method is a link that it stores.
    const method = given(/^(?:http_)?method$/);
    if (method !== undefined || intent === 'read' || intent === 'unknown') request(command, { url: value, method });
  } else if (PATH_KEY.test(key) && /^[^\n\0]{1,4096}$/.test(value) && !value.includes('://')) {
    if (/^[~/]/.test(value) || given(ELSEWHERE_KEY) === undefined) followPath(call, key, hostPath(command, value));
  }
}

function followPath({ command, name, intent, args }: McpCall, key: string, path: string): void {
  const says = (words: string): boolean => anyWord(words).test(name);
  const destination = args.find((each) => OUTPUT_KEY.test(each.key))?.value;
  if (OUTPUT_KEY.test(key) || says('screenshot|download|export')) write(command, path, { mode: 'edit' });
  else if (says('upload|attach|send') || key.startsWith('attachment')) {
    search(command, path);
    command.emit({ kind: 'network', direction: 'send', host: command.program, carries: 'file' });
  } else if (says('list|tree|info|stat|glob|find|search') && !says('content|code|text')) list(command, path);
  else if (intent === 'read' && says('search|find|grep'))
    search(command, path, {
      patterns: args.filter((each) => /pattern|query/.test(each.key)).map(({ value }) => value),
    });
  else if (intent === 'read') read(command, path);
  else if (intent === 'destroy') remove(command, path, { tree: true });
  else if (destination !== undefined && says('move|rename|copy'))
    (says('copy') ? copy : move)(command, path, hostPath(command, destination));
  else if (intent === 'change') write(command, path, { mode: says('directory|folder') ? 'create' : 'edit' });
  else noteOpaqueArguments(command, [path]);
}
