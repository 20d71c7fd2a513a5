import { derivedFrom, isResolved, WORDS } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { variableValue } from './settings.ts';

/** On Windows a program gets one string, not a list of arguments. */

/** Joins arguments into a Windows command line. As in Windows PowerShell, quotes inside them are not escaped. */
export function joinLine(args: readonly string[]): string {
  return args.map((word) => (word === '' || /\s/.test(word.replace(/"[^"]*"/g, '')) ? `"${word}"` : word)).join(' ');
}

/** The arguments that most programs find in a line: a backslash escapes only a quote. */
export function splitLine(line: string): string[] {
  const words = line.match(/(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"?|[^\s"])+/g) ?? [];
  return words.map((word) =>
    word.replace(/(\\+)("?)|"/g, (whole, slashes = '', quote = '') => {
      if (slashes !== '' && quote === '') return whole;
      return '\\'.repeat(Math.floor(slashes.length / 2)) + (slashes.length % 2 === 1 ? '"' : '');
    }),
  );
}

/** Fills in `%NAME%`. A part of a value, as in `%NAME:~0,2%`, is not worked out. */
export function expandVariables(command: Command, line: string): string {
  return line.replace(/%([a-z_][\w()]*)(:[^%]*)?%/gi, (_, name: string, edit?: string) => {
    const value = variableValue(command, name.toUpperCase() === 'CD' ? 'PWD' : name);
    command.analysis.budget.step(value);
    return edit === undefined && isResolved(value) ? value : derivedFrom(value) + WORDS;
  });
}
