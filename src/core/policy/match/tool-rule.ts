import type { Call } from '../../call.ts';
import type { Effect } from '../../effect.ts';
import { matches, starPattern } from '../../text/wildcard.ts';
import { suggest } from '../suggest.ts';
import { commandMatcher, typedFinder } from './command.ts';
import { changes, fileMatchers } from './file-rule.ts';
import { hostTest } from './host.ts';
import { nameTest, PARAMETER, parameterMatcher } from './input.ts';
import { isUnseen, type Matcher, type Matchers, type RuleContext, RuleError } from './matcher.ts';

/** A rule in Claude Code's syntax: `Tool` or `Tool(specifier)`. */
export interface ToolRule {
  readonly tool: string;
  readonly specifier?: string;
}

export const SHELLS = ['Bash', 'PowerShell'];
export const READERS = ['Read', 'Grep', 'Glob', 'LS', 'NotebookRead'];
export const EDITORS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const AGENTS = ['Agent', 'Task'];
export const TOOLS = [...SHELLS, ...READERS, ...EDITORS, ...AGENTS, 'WebFetch', 'WebSearch', 'Skill'];

/** The tools that one bare name stands for. */
const FAMILIES = new Map([
  ['Read', READERS],
  ['Edit', EDITORS],
  ...[AGENTS, ['TaskStop', 'KillShell', 'KillBash'], ['TaskOutput', 'BashOutput']].flatMap((aliases) =>
    aliases.map((name) => [name, aliases] as const),
  ),
]);
const SHELL_PARAMETER = /^(?:run_in_background|dangerouslyDisableSandbox)\s*:/;

export function parseToolRule(text: string): ToolRule {
  const [, tool, inside] = /^([\w*.-]+)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  if (!tool) throw new RuleError('write a rule as Tool or Tool(pattern), such as Bash(git push *)');
  const specifier = inside?.trim();
  if (specifier === '') throw new RuleError(`the brackets are empty; write ${tool} to match every use`);
  const recased = TOOLS.find((name) => name !== tool && name.toLowerCase() === tool.toLowerCase());
  if (recased) throw new RuleError(`there is no tool "${tool}"; did you mean "${recased}"?`);
  return specifier === undefined || specifier === '*' ? { tool } : { tool, specifier };
}

export function toolRuleMatchers({ tool, specifier }: ToolRule, context: RuleContext): Matchers {
  const { restricts } = context;
  const isTool = wholeTool(tool, restricts);
  if (specifier === undefined) return { matches: isTool };
  const hasParameter = restricts ? parameterMatcher(specifier) : undefined;
  const own = ownMatchers(tool, specifier, context);
  if (!own && !hasParameter) throw noSuchPattern(tool);
  const isNamed = toolTest(tool);
  return {
    ...own,
    matches: (effect, facts) =>
      own?.matches(effect, facts) || (isNamed(facts.call.tool) && (hasParameter?.(effect, facts) ?? false)),
  };
}

/**
 * The matchers for a tool's own kind of specifier, such as a command for `Bash` or a path for `Read`; `undefined` for
 * any other specifier.
 */
function ownMatchers(tool: string, specifier: string, context: RuleContext): Matchers | undefined {
  const { restricts } = context;
  if (SHELLS.includes(tool)) {
    if (SHELL_PARAMETER.test(specifier)) return undefined;
    const findTyped = restricts ? typedFinder(tool, specifier) : undefined;
    return { matches: commandMatcher(tool, specifier, restricts), findTyped };
  }
  if (READERS.includes(tool) || EDITORS.includes(tool)) return fileMatchers(READERS.includes(tool), specifier, context);
  if (tool === 'WebFetch')
    return restricts && /^prompt\s*:/.test(specifier) ? undefined : domainMatchers(specifier, restricts);
  const hasName = nameTest(tool, specifier, restricts);
  const isTool = toolTest(tool);
  return hasName && { matches: (_, { call }) => isTool(call.tool) && hasName(call.input) };
}

function noSuchPattern(tool: string): RuleError {
  if (TOOLS.includes(tool) || tool.startsWith('mcp__'))
    return new RuleError(`${tool} takes no such pattern; write ${tool} alone`);
  return new RuleError(`no tool "${tool}" takes a pattern; ${suggest(tool, TOOLS, 'write its name alone')}`);
}

/** Whether a name in a rule stands for a tool. */
export function toolTest(tool: string): (name: string) => boolean {
  const isServer = tool.startsWith('mcp__') && tool.split('__').length === 2;
  const patterns = (FAMILIES.get(tool) ?? [isServer ? `${tool}__*` : tool]).map(starPattern);
  return (name) => patterns.some((pattern) => matches(pattern, name));
}

/**
 * Matches a bare tool name. In an allow rule it covers only that tool. In a deny or ask rule it also covers the same
 * effect by any other tool.
 */
function wholeTool(tool: string, restricts: boolean): Matcher {
  if (!restricts && tool.includes('*') && !/^mcp__[^*]+__/.test(tool)) {
    throw new RuleError('to allow tools by wildcard, name their server, as in mcp__github__*');
  }
  const isTool = toolTest(tool);
  // Claude Code spells a dot in a server's name as `_`, and the name itself may hold `__`.
  const isServerTool = toolTest(`${tool.replaceAll('.', '_')}__*`);
  const doesTheSame = (effect: Effect, call: Call): boolean =>
    (tool.startsWith('mcp__') && isServerTool(call.tool)) ||
    (tool === 'Bash' && runsShell(effect, call)) ||
    (tool === 'Read' && effect.kind === 'read' && effect.access === 'content') ||
    ((tool === 'Edit' || tool === 'Write') && changes(effect)) ||
    (tool === 'WebFetch' && effect.kind === 'network' && effect.direction !== 'connect');
  return (effect, { call }) => isTool(call.tool) || (restricts && doesTheSame(effect, call));
}

/** Whether an effect comes from a shell command. The PowerShell tool is excluded, as it has rules of its own. */
function runsShell({ invocation }: Effect, { tool, input }: Call): boolean {
  const takesCommand = (tool === 'Monitor' || tool.endsWith('__bash')) && typeof input.command === 'string';
  return takesCommand || (tool !== 'PowerShell' && invocation.parent !== undefined);
}

/** Allowing a domain allows reading from it, but not sending to it. */
function domainMatchers(specifier: string, restricts: boolean): Matchers {
  const [, key, domain = ''] = PARAMETER.exec(specifier) ?? [];
  if (key !== 'domain') throw new RuleError('write it as WebFetch(domain:example.com)');
  const test = hostTest(domain, restricts);
  return {
    matches: (effect) =>
      effect.kind === 'network' &&
      (restricts || (effect.direction === 'fetch' && effect.carries === 'nothing')) &&
      test(effect.host),
    mayMatch: (effect, _, facts) => isUnseen(effect) && facts.hostsNamed(effect.invocation).some(test),
  };
}
