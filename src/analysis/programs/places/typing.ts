import { SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';

/** The text that the call has typed into each terminal without pressing Enter yet. */
class UnenteredLines extends Map<string, string> {}

/** The command as it would run in another terminal of this machine. */
export function inTerminal(command: Command, name: string = command.program): Command {
  return command.at({ kind: 'terminal', name }).with({ stdin: undefined });
}

/**
 * Analyses keystrokes as shell code, whether or not Enter has been pressed. The program and folder that receive them
 * are unknown, and may be another agent's prompt, so typing is never fully understood.
 */
export function typeInto(command: Command, name: string, keys: string): void {
  const lines = command.analysis.state(UnenteredLines);
  const text = (lines.get(name) ?? '') + keys.replaceAll('\r', '\n');
  lines.set(name, text.slice(text.lastIndexOf('\n') + 1));
  const terminal = inTerminal(command, name).in(`/${UNKNOWN}`);
  terminal.unknown(`what the keys typed into ${name} meet there`, 'code');
  show(terminal, terminal.shell(text));
}

/** Reports a secret in what a command prints in another terminal, where any later call can read it. */
export function show(terminal: Command, output: string): void {
  if (output.includes(SECRET)) terminal.emit({ kind: 'secret', action: 'copy', what: 'a secret to the screen' });
}

/** Runs a program in a new terminal. */
export function runIn(terminal: Command, argv: readonly string[]): void {
  show(terminal, terminal.run(argv));
}
