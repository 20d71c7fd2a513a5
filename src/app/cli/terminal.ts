import { createInterface } from 'node:readline/promises';
import { visible } from '../../core/text/visible.ts';
import { shortened } from '../../core/text/words.ts';
import type { Decision } from '../../core/verdict.ts';

export { visible };

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };
export type Style = keyof typeof STYLES;

/** The width of output that goes to no terminal. */
const UNKNOWN_WIDTH = 120;

export const DECISION_STYLES: Readonly<Record<Decision, Style>> = {
  allow: 'green',
  pass: 'cyan',
  ask: 'yellow',
  deny: 'red',
};

/** Styles text if standard output is a terminal and `NO_COLOR` is not set. Pass outside text through `visible` first. */
export function paint(style: Style, text: string): string {
  if (!process.stdout.isTTY || !process.stdout.hasColors()) return text;
  const [on, off] = STYLES[style];
  return `\x1b[${on}m${text}\x1b[${off}m`;
}

/** Outside text as one line that does not wrap. */
export function fitted(text: string): string {
  const [line, width] = [[...visible(text)], process.stdout.columns || UNKNOWN_WIDTH];
  return (line.length > width ? [...line.slice(0, width - 1), '…'] : line).join('');
}

/** The start of a text, as one line. */
export function firstPart(text: string, width: number): string {
  return visible(shortened(text, width));
}

/** A line that starts with a short label. */
export function field(name: string, text: string): string {
  return `${paint('dim', name.padEnd(7))}${visible(text)}`;
}

export function localTime(time: string | number): string {
  // Swedish writes dates as ISO 8601 does.
  return new Date(time).toLocaleString('sv');
}

/** Writes lines to standard output as they are. */
export function print(...lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Writes a value as one line of JSON. */
export function printJson(value: unknown): void {
  print(visible(JSON.stringify(value)));
}

/** Writes one line to standard error. */
export function warn(message: string): void {
  process.stderr.write(`gatehouse: ${visible(message)}\n`);
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Throws unless a person can be asked. `action` starts the message, such as `gatehouse trust`. */
export function requireTerminal(action: string): void {
  if (!hasTerminal()) throw new Error(`${action} needs a terminal. Run it yourself, not from a script or an agent.`);
}

/** Asks a yes-or-no question on the terminal. Anything but a yes, the end of input included, is a no. */
export async function confirm(question: string): Promise<boolean> {
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  const ended = new Promise<string>((resolve) => reader.once('close', () => resolve('')));
  const answer = await Promise.race([reader.question(`${question} [y/N] `).catch(() => ''), ended]);
  reader.close();
  return /^y(es)?$/i.test(answer.trim());
}
