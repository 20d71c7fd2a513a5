import type { Call } from '../../call.ts';
import { matches, starPattern } from '../../text/wildcard.ts';
import type { Matcher } from './matcher.ts';

/** Rules on a tool's input, rather than on what it does. */

type InputTest = (input: Call['input']) => boolean;

export const PARAMETER = /^(\w+)\s*:\s*(.+)$/s;
/**
 * These fields are matched by the tool's own pattern and not as parameters, so `Bash(command:*)` means the program
 * `command`.
 */
const CONTENT_FIELDS = ['command', 'file_path', 'notebook_path', 'path', 'url'];

/** `Agent(name)` or `Skill(name)`. A rule that restricts holds for every name by which Claude Code finds the same one. */
export function nameTest(tool: string, specifier: string, restricts: boolean): InputTest | undefined {
  const prefix = specifier.replace(/[: ]\*$/, '');
  if (tool === 'Agent' || tool === 'Task') {
    if (!restricts) return ({ subagent_type: name }) => isSpelt(name, specifier);
    const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
    return ({ subagent_type: name }) => isSpelt(plain(String(name || 'general-purpose')), plain(specifier));
  }
  if (tool !== 'Skill') return undefined;
  if (!restricts) return ({ skill }) => isSpelt(skill, specifier) || isSpelt(skill, prefix);
  const plain = (name: string): string => name.trim().replace(/^\//, '').toLowerCase();
  const wanted = plain(prefix === specifier ? specifier : `${prefix}*`).replace(/^skill\s*:\s*/, '');
  return ({ skill }) => [wanted, `*:${wanted}`].some((each) => isSpelt(plain(String(skill)), each));
}

/** `Tool(parameter:value)`. */
export function parameterMatcher(specifier: string): Matcher | undefined {
  const [, parameter, value = ''] = PARAMETER.exec(specifier) ?? [];
  if (parameter === undefined) return undefined;
  return (_, { call: { tool, input } }) =>
    (tool.startsWith('mcp__') || !CONTENT_FIELDS.includes(parameter)) && isSpelt(input[parameter], value);
}

function isSpelt(value: unknown, wanted: string): boolean {
  return ['string', 'number', 'boolean'].includes(typeof value) && matches(starPattern(wanted), String(value));
}
