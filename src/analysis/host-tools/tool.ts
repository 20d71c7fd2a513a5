import { expandHome } from '../../core/paths/path.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';

/** Reports what one call of a tool does. */
export type HostTool = (command: Command) => void;

export type HostTools = Readonly<Record<string, HostTool>>;

/** The call's input lacks what its tool needs. */
export class MalformedInput extends Error {}

export function optionalText({ analysis: { call } }: Command, key: string): string | undefined {
  const value = call.input[key];
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'string') throw new MalformedInput(`"${key}" in the input of ${call.tool} is not text`);
  return value;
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

/** Whether a switch is on. Hosts take some texts and numbers for `true`, so only what is plainly off counts as off. */
export function isSet({ analysis: { call } }: Command, key: string): boolean {
  const value = call.input[key];
  return Boolean(value) && value !== 'false';
}

/** A path as a file tool takes it, to which `-` is a file like any other. */
export function filePath(command: Command, typed: string): string {
  if (typed.includes('\0')) throw new MalformedInput('the path holds a NUL character');
  const path = hostPath(command, typed);
  return path === '-' ? './-' : path;
}

export function optionalPath(command: Command, key: string): string | undefined {
  return filePath(command, optionalText(command, key) ?? '') || undefined;
}

/** The texts under some keys, each of which may hold one or a list. */
export function textsAt({ analysis: { call } }: Command, keys: readonly string[]): string[] {
  return keys.flatMap((key) =>
    [call.input[key] ?? []].flat().map((value) => {
      if (typeof value !== 'string') throw new MalformedInput(`"${key}" in the input of ${call.tool} is not text`);
      return value;
    }),
  );
}

export function pathsAt(command: Command, keys: readonly string[]): string[] {
  return textsAt(command, keys).flatMap((typed) => filePath(command, typed) || []);
}

/** The same handler for each name in a list that is separated by white space. */
export function sameFor(names: string, tool: HostTool): HostTools {
  return Object.fromEntries(splitWords(names).map((name) => [name, tool]));
}

/** For a tool that changes nothing but the host's own record of the session. */
export const inert: HostTool = () => undefined;

/** For a tool that is itself a prompt of the host. */
export function asks(what: string): HostTool {
  return (command) => command.emit({ kind: 'question', what });
}

export function changesService(command: Command, service: string, what: string): void {
  command.emit({ kind: 'service', action: 'change', service, what });
}
