import { read } from '../../files/actions.ts';
import type { Options } from '../options.ts';
import type { Line, LineHandlers } from '../program.ts';
import { withHome } from '../words.ts';
import { transfer } from './storage.ts';
import { noteVariables } from './variables.ts';

const TAKES_OPERANDS = /^(?:import|delete|purge|remove|create|add|set|unset|push)$/;

/** The command is the words before the next flag, as resources are nearly always named by flags. */
export function azureCommandWords({ operands, flags }: Options): readonly string[] {
  const words = operands.slice(0, flags.find(({ position }) => position > 0)?.position);
  const verb = words.findIndex((word) => TAKES_OPERANDS.test(word));
  return verb < 0 ? words : words.slice(0, verb + 1);
}

/** Any value may be given as `@FILE`. */
function readValueFiles({ command }: Line): undefined {
  for (const argument of command.args) {
    const path = /^(?:[^=]*=)?@(.+)/.exec(argument)?.[1];
    if (path !== undefined) read(command, withHome(command, path));
  }
}

/** A table leaves out nested values, unless a query picks them. */
function noteWorkload({ command, whole }: Line): undefined {
  const query = whole.value('--query');
  if (query !== undefined || whole.value('-o', '--output') !== 'table') noteVariables(command, query);
}

export const AZURE: LineHandlers = {
  'value-files': readValueFiles,
  workload: noteWorkload,
  copy: (line) => transfer(line, { tree: true, mirrors: line.options.has('--delete-destination') }),
};
