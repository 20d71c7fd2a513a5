import { expandHome } from '../../model/path.ts';
import { withoutHoles } from '../../model/text.ts';
import type { Command } from '../command.ts';

/** Reports what one call of a tool does. */
export type Tool = (command: Command) => void;

/** The call's input lacks what its tool needs. */
export class MalformedInput extends Error {}

export function optionalText({ analysis: { call } }: Command, key: string): string | undefined {
  const value = call.input[key];
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'string') throw new MalformedInput(`"${key}" in the input of ${call.tool} is not text`);
  return withoutHoles(value);
}

export function requiredText(command: Command, key: string): string {
  const value = optionalText(command, key);
  if (value === undefined) throw new MalformedInput(`the input of ${command.analysis.call.tool} has no "${key}"`);
  return value;
}

/** Hosts and servers trim a path and expand `~` in it. */
export function hostPath(command: Command, path: string): string {
  return expandHome(path.trim(), command.analysis.call.home, { backslash: true });
}
