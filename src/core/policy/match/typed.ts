import { forEachChild, parseShell, type SyntaxNode } from '../../../analysis/shells/bash/parse.ts';
import type { Call } from '../../call.ts';
import type { Span } from '../../effect.ts';
import { matches, starPattern } from '../../text/wildcard.ts';
import { perObject } from '../../util/memo.ts';

/**
 * Claude Code compares a command rule with the text of each command in a line. That finds what resolved commands do not
 * show, such as `$HOME`, an assignment in front, `time`, or the body of a function that is never called.
 */

interface Piece extends Span {
  /** The ways to spell it. */
  readonly texts: readonly string[];
  /** Set if it may hold operators or redirections. */
  readonly isCompound: boolean;
}

const WRAPPER = /^(?:timeout|time|nice|nohup|stdbuf|command|builtin|noglob|xargs)(?: (?:-\S+|[\d.]+[smhd]?))* /;

/** Finds the part of a call's line that the inside of `Bash(...)` or `PowerShell(...)` matches as text. */
export function typedFinder(shell: string, specifier: string, isCompound: boolean): (call: Call) => Span | undefined {
  const fold = (text: string): string => (shell === 'PowerShell' ? text.toLowerCase() : text);
  const text = fold(squeezed(specifier.replace(/:\*$/, ' *').replace(/\\(?=[()])/g, '')));
  const patterns = [text, ...(/^[^*]* \*$/.test(text) ? [text.slice(0, -2)] : [])].map(starPattern);
  const fits = (typed: string): boolean => patterns.some((pattern) => matches(pattern, fold(typed)));
  return (call) => piecesOf(call).find((piece) => (isCompound || !piece.isCompound) && piece.texts.some(fits));
}

const piecesOf: (call: Call) => Piece[] = perObject(({ tool, input: { command } }) => {
  if (typeof command !== 'string') return [];
  return tool === 'PowerShell' ? statementsOf(command) : commandsOf(command);
});

function statementsOf(line: string): Piece[] {
  return [...line.matchAll(/(?:"[^"]*"|'[^']*'|[^;|&\n"'])+/g)].map(({ 0: text, index: start }) => ({
    start,
    end: start + text.length,
    texts: [squeezed(text)],
    isCompound: false,
  }));
}

function commandsOf(line: string): Piece[] {
  const pieces: Piece[] = [];
  const pending: SyntaxNode[] = [...parseShell(line).script.commands];
  for (const node of pending) {
    const add = (texts: readonly string[], isCompound: boolean): void =>
      void pieces.push({ start: node.pos, end: node.end, texts: [...new Set(texts.map(squeezed))], isCompound });
    const whole = (): string[] => [line.slice(node.pos, node.end)];
    if (node.type === 'Command') add(spellingsOf(node), false);
    if (node.type === 'Command' || node.type === 'AndOr') add(whole(), true);
    if (node.type === 'Pipeline') add(whole(), node.commands.length > 1);
    if (node.type === 'TestCommand' || node.type === 'ArithmeticCommand') add(whole(), false);
    forEachChild(node, (child) => pending.push(child));
  }
  return pieces;
}

/** With and without quotes, the assignments in front, and wrappers. Redirections are left out. */
function spellingsOf({ prefix, name, args }: Extract<SyntaxNode, { type: 'Command' }>): string[] {
  const words = [...(name ? [name] : []), ...args];
  const assignments = prefix.filter((item) => item.type === 'Assignment').map(({ text }) => text);
  const quoted = words.map(({ text }) => text).join(' ');
  const plain = words.map((word) => (word.type === 'Word' ? word.value : word.text)).join(' ');
  return [quoted, plain].flatMap((text) => [[...assignments, text].join(' '), text, text.replace(WRAPPER, '')]);
}

function squeezed(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}
