import { derivedFrom, isLiteral, isResolved, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { parseOptions } from '../../programs/options.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { setVariable } from './assign.ts';
import type { Builtin } from './context.ts';
import { anyElements, DEFAULT_SEPARATORS, ends, separatorsOf } from './state.ts';

/** The builtins that set variables from their input. */

const READ_FLAGS = { switch: '-r -s -e', text: '-a -d -i -n -N -p -t -u' };

export const read: Builtin = (command, state, context) => {
  const options = parseOptions(command.args, READ_FLAGS);
  const [array] = options.values('-a');
  const names = options.operands.length > 0 ? options.operands : ['REPLY'];
  const line = command.stdin?.replace(/[\n\0]$/, '') ?? UNKNOWN;
  if (array !== undefined) return ends(setVariable(state, context, array, anyElements([line])));
  const isPlain =
    !options.has('-n', '-N', '-u') &&
    options.values('-d').every((end) => end === '') &&
    !/[\n\\]/.test(line) &&
    (names.length === 1 || line === TOKEN);
  const separators = options.operands.length > 0 ? separatorsOf(state) : '';
  const value = isPlain ? withoutSeparators(line, separators) : derivedFrom(line);
  return ends(names.reduce((current, name) => setVariable(current, context, name, value), state));
};

/** What `read` leaves of a line when it takes the separators off its ends. */
function withoutSeparators(line: string, separators: string): string {
  if (separators === DEFAULT_SEPARATORS) return line.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '');
  const isWhole =
    isLiteral(separators) && ![...separators].some((each) => line.startsWith(each) || line.endsWith(each));
  return isWhole ? line : derivedFrom(line);
}

export const mapfile: Builtin = (command, state, context) => {
  const options = parseOptions(command.args, { switch: '-t', text: '-d -n -O -s -u -c -C' });
  if (options.has('-C')) reportUnseenCode(command, UNKNOWN, 'the callback of mapfile');
  const lines =
    options.has('-t') && options.flags.length === 1 && isResolved(command.stdin ?? UNKNOWN)
      ? command.stdin?.replace(/\n$/, '').split('\n')
      : undefined;
  return ends(
    setVariable(state, context, options.operands[0] ?? 'MAPFILE', lines ?? anyElements([command.stdin ?? ''])),
  );
};
