import { posix } from 'node:path';
import type { Invocation } from '../../../core/effect.ts';
import { recent } from '../../../core/util/memo.ts';
import { parseJson } from '../data.ts';
import type { PackageRequest } from '../request.ts';
import defer * as requests from '../request.ts';
import defer * as bundles from './bundles.ts';
import type { ExtensionContext } from './context.ts';
import defer * as mcpServers from './servers.ts';

/** The command lines that add a skill, a plugin or an MCP server, or that clone a source. */

const HOSTS = /^(?:claude|claude-code|codex|gemini|gemini-cli|copilot|qwen)$/;
const SKILL_INSTALLERS = /^(?:skills|add-skill|openskills)$/;
const RUNNERS = /^(?:npx|pnpx|bunx|npm|pnpm|yarn|bun)$/;
/** Flags of the `add` and `install` commands whose value is not an operand. */
const VALUED =
  /^(?:-[seHtc]|--(?:scope|env|header|transport|config|client-id|callback-port|timeout|description|include-tools|exclude-tools|bearer-token-env-var|ref|path))$/;

const isAgentTool = recent((word) => HOSTS.test(toolName(word)) || SKILL_INSTALLERS.test(toolName(word)));

/**
 * Whether a command may add a skill, plugin or server. It is a cheap test, so that other commands cost no file access.
 */
export function mayAdd({ program, args }: Invocation): boolean {
  if (program === 'git' || program === 'gh') return args.some((word) => /^(?:clone|fork|submodule|skill)$/.test(word));
  return isAgentTool(program) || (RUNNERS.test(program) && args.some(isAgentTool));
}

export function commandRequests({ program, args, cwd }: Invocation, context: ExtensionContext): PackageRequest[] {
  const [tool = '', ...words] = RUNNERS.test(program) ? args.slice(args.findIndex(isAgentTool)) : [program, ...args];
  const name = toolName(tool);
  if (HOSTS.test(name)) return [...hostCommand(words, cwd, context), ...hostFlags(words, cwd, context)];
  if (name === 'add-skill') return skillSources(words, cwd, context);
  if (SKILL_INSTALLERS.test(name)) return skillSources(after(words, /^(?:add|a|install|i|use)$/), cwd, context);
  if (name === 'git')
    return after(words, /^(?:clone|add)$/)
      .filter((word) => word.includes(':'))
      .flatMap(requests.sourceRequests);
  if (name === 'gh' && words[0] === 'skill') return skillSources(after(words, /^(?:install|add)$/), cwd, context);
  if (name !== 'gh' || words[0] !== 'repo') return [];
  return operands(after(words, /^(?:clone|fork)$/))
    .slice(0, 1)
    .flatMap((source) => bundles.fromSource(source, cwd, context));
}

/** `claude` for `/opt/claude`, and `codex` for `@openai/codex@latest`. */
function toolName(word: string): string {
  return posix.basename(word).replace(/(?<=.)@.*/, '');
}

/** The words after the first that matches; none if none does. */
function after(words: readonly string[], pattern: RegExp): readonly string[] {
  const index = words.findIndex((word) => pattern.test(word));
  return index < 0 ? [] : words.slice(index + 1);
}

function operands(words: readonly string[]): string[] {
  return words.filter((word, index) => !word.startsWith('-') && !VALUED.test(words[index - 1] ?? ''));
}

function hostCommand(words: readonly string[], cwd: string, context: ExtensionContext): PackageRequest[] {
  const topic = words.find((word) => /^(?:mcp|plugins?|extensions?|skills?)$/.test(word));
  const rest = topic ? words.slice(words.indexOf(topic) + 1) : [];
  const [first, second] = operands(rest);
  const verb = (first === 'marketplace' ? second : first) ?? '';
  if (!/^(?:add|add-json|install|i|link|enable|update)$/.test(verb)) return [];
  const given = rest.slice(rest.indexOf(verb) + 1);
  if (topic === 'mcp') return addedServer(given, context);
  if (topic?.startsWith('skill')) return skillSources(given, cwd, context);
  return operands(given).flatMap((each) => {
    if (!/[/:]|^\./.test(each)) return bundles.pluginRequests(each, context);
    return [requests.request('plugin', lastName(each)), ...bundles.fromSource(each, cwd, context)];
  });
}

/** `NAME URL`, `NAME JSON`, `NAME --url URL` or `NAME [--] COMMAND…`. `--env` takes any number of `KEY=value` words. */
function addedServer(words: readonly string[], context: ExtensionContext): PackageRequest[] {
  const cut = words.includes('--') ? words.indexOf('--') : words.length;
  const [own, rest] = [words.slice(0, cut), words.slice(cut + 1)];
  const [name, target] = operands(own).filter((word) => !/^\w+=|^[\w-]+: /.test(word));
  const all = [name, ...(target ? own.slice(own.indexOf(target, own.indexOf(name ?? '') + 1)) : []), ...rest];
  const [server = '', command, ...args] = all.filter((word) => word !== undefined);
  const url = own.find((word) => word.startsWith('--url='))?.slice('--url='.length);
  const settings = command?.trim().startsWith('{') ? jsonArgument(command) : { command, args, url };
  return mcpServers.serverRequests([server, settings], context);
}

/** Flags that load a plugin or servers for one run. */
function hostFlags(words: readonly string[], cwd: string, context: ExtensionContext): PackageRequest[] {
  return words.flatMap((word, index) => {
    const [, flag, value = words[index + 1] ?? ''] = /^--(plugin-dir|mcp-config)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag !== 'mcp-config') return flag ? bundles.fromSource(value, cwd, context) : [];
    const { files, site } = context;
    const path = posix.resolve(cwd, value);
    if (value.trim().startsWith('{')) {
      return mcpServers
        .serversIn(jsonArgument(value), site.workspace)
        .flatMap((server) => mcpServers.serverRequests(server, context));
    }
    return requests.askedBy(
      path,
      mcpServers
        .readServers(path, files, site.workspace)
        .flatMap((server) => mcpServers.serverRequests(server, context)),
    );
  });
}

/** Parses a JSON argument. Invalid JSON can be ignored, because the host rejects it too. */
function jsonArgument(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** A source, perhaps with `@skill`, and then the names of skills, with or without `--skill`. */
function skillSources(words: readonly string[], cwd: string, context: ExtensionContext): PackageRequest[] {
  if (words.includes('--list') || words.includes('-l')) return [];
  const values = words.map((word) => word.replace(/^--skill=/, '')).filter((word) => !word.startsWith('-'));
  return values.flatMap((value) => [
    requests.request('skill', lastName(value)),
    ...(/[/:]|^\./.test(value) ? bundles.fromSource(value, cwd, context) : []),
  ]);
}

function lastName(source: string): string {
  return posix.basename(source.replace(/\/SKILL\.md$/, ''), '.git').replace(/^.*@/, '');
}
