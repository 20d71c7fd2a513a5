import { mayBeFlag } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';

/** The command line of a program whose switches start with a slash. Git Bash needs that doubled. */
interface Switches {
  readonly operands: readonly string[];
  /** By name in lower case, with the value after a colon or, for those that take one, the next argument. */
  readonly given: ReadonlyMap<string, readonly string[]>;
}

interface Syntax {
  /** The switches that are accounted for, with spaces between. Any other is reported. */
  readonly plain: string;
  readonly valued?: string;
}

export function readSwitches(command: Command, { plain, valued = '' }: Syntax): Switches {
  const operands: string[] = [];
  const given = new Map<string, string[]>();
  const pending = command.args.toReversed();
  for (let argument = pending.pop(); argument !== undefined; argument = pending.pop()) {
    const [, typed, attached] = /^(?:\/\/?|-)([\w?+-]+)(?::(.*))?$/s.exec(argument) ?? [];
    const name = typed?.toLowerCase();
    if (mayBeFlag(argument)) command.unknown(`the argument ${argument} of ${command.program}`);
    if (name === undefined) {
      operands.push(argument);
      continue;
    }
    const takesValue = valued.split(' ').includes(name);
    if (!takesValue && !plain.split(' ').includes(name))
      command.unknown(`the switch ${argument} of ${command.program}`);
    const values = given.get(name) ?? [];
    values.push(attached ?? (takesValue ? pending.pop() : undefined) ?? '');
    given.set(name, values);
  }
  return { operands, given };
}
