import type { Command } from '../engine/command.ts';
import { StartedCommands } from './started.ts';

/** The commands of the call that start before one, in the same place. */
export function commandsBefore(command: Command): Command[] {
  const all = [...command.analysis.state(StartedCommands).values()];
  command.analysis.budget.items(all.length);
  const index = all.findIndex(({ frame }) => frame.invocation === command.frame.invocation);
  return all.slice(0, Math.max(index, 0)).filter(({ fileSystem }) => fileSystem === command.fileSystem);
}

/**
 * The values that a tool's current setting may have when a command runs. `switchesTo` gives the value that a command
 * sets, if any. What was stored still counts, unless the command runs only once a switch has succeeded.
 */
export function currentValues(
  command: Command,
  stored: readonly (string | undefined)[],
  switchesTo: (line: string, earlier: Command) => string | undefined,
): (string | undefined)[] {
  let values = [...stored];
  for (const earlier of commandsBefore(command)) {
    const value = switchesTo([earlier.program, ...earlier.args].join(' '), earlier);
    if (value !== undefined) values = command.follows(earlier) ? [value] : [...values, value];
  }
  return [...new Set(values)];
}
