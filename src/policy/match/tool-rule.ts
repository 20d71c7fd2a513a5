import type { Effect } from '../../model/effect.ts';
import { suggest } from '../suggest.ts';
import { commandMatcher } from './command.ts';
import { hostTest } from './host.ts';
import { type Matcher, type RuleContext, RuleError } from './matcher.ts';
import { type FileEffect, pathTest } from './path.ts';
import { matches, starPattern } from './wildcard.ts';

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
  ['Agent', AGENTS],
  ['Task', AGENTS],
]);
const PARAMETER = /^(\w+)\s*:\s*(.+)$/s;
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

export function toolRuleMatcher({ tool, specifier }: ToolRule, context: RuleContext): Matcher {
  const { restricts } = context;
  if (specifier === undefined) return wholeTool(tool, restricts);
  if (SHELLS.includes(tool) && !SHELL_PARAMETER.test(specifier)) return commandMatcher(tool, specifier, restricts);
  if (READERS.includes(tool) || EDITORS.includes(tool)) {
    const [concerns, test] = [READERS.includes(tool) ? reads : changes, pathTest(specifier, context)];
    return (effect, call, machine) => concerns(effect, restricts) && test(effect, call, machine);
  }
  if (tool === 'WebFetch') return domainMatcher(specifier, restricts);
  const [isTool, hasInput] = [wholeTool(tool, restricts), inputMatcher(tool, specifier, restricts)];
  return (effect, call, machine) => isTool(effect, call, machine) && hasInput(effect, call, machine);
}

/** What may not be read may not be edited either, as an edit can show it. Its name is no secret. */
function reads(effect: Effect, restricts: boolean): effect is FileEffect {
  if (effect.kind === 'read') return !restricts || effect.access !== 'names';
  return restricts && effect.kind === 'write' && effect.mode === 'edit';
}

function changes(effect: Effect): effect is FileEffect {
  return effect.kind === 'write' || effect.kind === 'delete';
}

/** Whether a name in a rule stands for a tool. */
export function toolTest(tool: string): (name: string) => boolean {
  const isServer = tool.startsWith('mcp__') && tool.split('__').length === 2;
  const patterns = (FAMILIES.get(tool) ?? [isServer ? `${tool}__*` : tool]).map(starPattern);
  return (name) => patterns.some((pattern) => matches(pattern, name));
}

/** A bare name allows only the tool itself, but restricts the same effect by any other tool too. */
function wholeTool(tool: string, restricts: boolean): Matcher {
  if (!restricts && tool.includes('*') && !/^mcp__[^*]+__/.test(tool)) {
    throw new RuleError('to allow tools by wildcard, name their server, as in mcp__github__*');
  }
  const isTool = toolTest(tool);
  const doesTheSame = (effect: Effect): boolean =>
    (tool === 'Read' && effect.kind === 'read' && effect.access === 'content') ||
    ((tool === 'Edit' || tool === 'Write') && changes(effect)) ||
    (tool === 'WebFetch' && effect.kind === 'network' && effect.direction !== 'connect');
  return (effect, call) => isTool(call.tool) || (restricts && doesTheSame(effect));
}

/** To allow a domain is to allow reading from it, not sending to it. */
function domainMatcher(specifier: string, restricts: boolean): Matcher {
  const [, key, domain = ''] = PARAMETER.exec(specifier) ?? [];
  if (key !== 'domain') throw new RuleError('write it as WebFetch(domain:example.com)');
  const test = hostTest(domain, restricts);
  return (effect) =>
    effect.kind === 'network' &&
    (restricts || (effect.direction === 'fetch' && effect.carries === 'nothing')) &&
    test(effect.host);
}

/** `Agent(name)`, `Skill(name)` or `Tool(parameter:value)`. */
function inputMatcher(tool: string, specifier: string, restricts: boolean): Matcher {
  const [, parameter, value = ''] = PARAMETER.exec(specifier) ?? [];
  const tests: Matcher[] = [];
  if (AGENTS.includes(tool)) tests.push(inputIs('subagent_type', specifier));
  if (tool === 'Skill') tests.push(inputIs('skill', specifier), inputIs('skill', specifier.replace(/[: ]\*$/, '')));
  if (parameter && restricts && value !== '*') tests.push(inputIs(parameter, value));
  if (tests.length > 0) return (effect, call, machine) => tests.some((test) => test(effect, call, machine));
  if (TOOLS.includes(tool) || tool.startsWith('mcp__')) {
    throw new RuleError(`${tool} takes no such pattern; write ${tool} alone`);
  }
  throw new RuleError(`no tool "${tool}" takes a pattern; ${suggest(tool, TOOLS, 'write its name alone')}`);
}

function inputIs(key: string, wanted: string): Matcher {
  const pattern = starPattern(wanted);
  return (_, { input }) => !['undefined', 'object'].includes(typeof input[key]) && matches(pattern, String(input[key]));
}
