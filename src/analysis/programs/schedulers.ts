import { UNKNOWN } from '../../core/text/holes.ts';
import { likelyInputFile } from './input.ts';
import type { Line, LineHandlers } from './program.ts';

/** A job's script is a file or the input. Nodes share the file system, so it is followed as if it ran here. */
function submitScript({ command, options }: Line): string {
  const [path = likelyInputFile(command)?.target.path, ...args] = options.operands;
  if (path !== undefined) command.run([path.includes('/') ? path : `./${path}`, ...args]);
  else if (command.stdin !== undefined && !options.has('--wrap')) command.run(['sh']);
  return UNKNOWN;
}

export const SCHEDULERS: LineHandlers = { script: submitScript };
