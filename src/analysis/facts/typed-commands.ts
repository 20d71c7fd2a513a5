import type { Call } from '../../core/call.ts';
import type { TypedCommand } from '../../core/call-facts.ts';
import { squeezed } from '../../core/policy/match/command.ts';
import { forEachChild, parseShell, type SyntaxNode } from '../shells/bash/parse.ts';

const WRAPPER = /^(?:timeout|time|nice|nohup|stdbuf|command|builtin|noglob|xargs)(?: (?:-\S+|[\d.]+[smhd]?))* /;

/** Every command in the text of a shell call, whether it would run or not. */
export function typedCommands({ tool, input: { command } }: Call): TypedCommand[] {
  if (typeof command !== 'string') return [];
  return tool === 'PowerShell' ? statementsOf(command) : commandsOf(command);
}

function statementsOf(line: string): TypedCommand[] {
  return [...line.matchAll(/(?:"[^"]*"|'[^']*'|[^;|&\n"'])+/g)].map(({ 0: text, index: start }) => ({
    start,
    end: start + text.length,
    texts: [squeezed(text)],
    isCompound: false,
  }));
}

function commandsOf(line: string): TypedCommand[] {
  const commands: TypedCommand[] = [];
  const pending: SyntaxNode[] = [...parseShell(line).script.commands];
  for (const node of pending) {
    const add = (texts: readonly string[], isCompound: boolean): void =>
      void commands.push({ start: node.pos, end: node.end, texts: [...new Set(texts.map(squeezed))], isCompound });
    const whole = (): string[] => [line.slice(node.pos, node.end)];
    if (node.type === 'Command') add(spellingsOf(node), false);
    if (node.type === 'Command' || node.type === 'AndOr') add(whole(), true);
    if (node.type === 'Pipeline') add(whole(), node.commands.length > 1);
    if (node.type === 'TestCommand' || node.type === 'ArithmeticCommand') add(whole(), false);
    forEachChild(node, (child) => pending.push(child));
  }
  return commands;
}

/**
 * The spellings of a command: with and without its quotes, leading assignments and wrappers. Redirections are left out.
 */
function spellingsOf({ prefix, name, args }: Extract<SyntaxNode, { type: 'Command' }>): string[] {
  const words = [...(name ? [name] : []), ...args];
  const assignments = prefix.filter((item) => item.type === 'Assignment').map(({ text }) => text);
  const quoted = words.map(({ text }) => text).join(' ');
  const plain = words.map((word) => (word.type === 'Word' ? word.value : word.text)).join(' ');
  return [quoted, plain].flatMap((text) => [[...assignments, text].join(' '), text, text.replace(WRAPPER, '')]);
}
