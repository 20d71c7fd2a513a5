import { isLiteral } from '../../../core/text/holes.ts';
import { quoted } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { followTaskFile } from '../files.ts';
import { givenArguments, withSettings } from '../steps.ts';
import { followTask } from '../unseen.ts';
import { Build } from './build.ts';
import { Makefile } from './makefile.ts';
import { escaped } from './variables.ts';

interface MakeRequest {
  /** The first makefile, and any that are read after it. */
  readonly files: readonly [string, ...string[]];
  readonly goals: readonly string[];
  readonly overrides: readonly (readonly [string, string])[];
  readonly dryRun: boolean;
}

/** Up to this many open conditions, the runs below try every combination. */
const COVERED = 3;
const MAX_CONDITIONS = 16;

/**
 * Follows a call of make. Where conditions cannot be settled beforehand, it is followed with none of them holding,
 * with all, and with each one differing from the rest.
 */
export function runMake(caller: Command, request: MakeRequest): void {
  const { files, goals, overrides, dryRun } = request;
  const command = withSettings(caller, overrides);
  const [path, ...others] = files;
  followTaskFile(command, path, (text, file) => {
    const task = givenArguments(file, caller, overrides.flat());
    const [conditions, followed, printed] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
    const again = ['make', ...(dryRun ? ['-n'] : []), ...overrides.map((pair) => quoted(pair.join('=')))];
    const given = { MAKE: again.join(' '), MAKECMDGOALS: goals.join(' '), CURDIR: command.cwd };

    const follow = (usual: boolean, exception?: string): void => {
      const decide = (condition: string): boolean => {
        conditions.add(condition);
        return usual !== (condition === exception);
      };
      const makefile = new Makefile(task, new Map(overrides), { decide, printed });
      for (const [name, value] of Object.entries(given)) makefile.variables.set(name, escaped(value));
      makefile.readFile(path, text, task);
      for (const other of others) makefile.include(other);
      const build = new Build(makefile, dryRun, followed);
      const remake = new Build(makefile, false, followed);
      for (const own of makefile.files.filter((each) => remake.has(each))) remake.make(own);
      const named = goals.every(isLiteral) ? goals : makefile.rules.flatMap(({ targets }) => targets);
      for (const goal of named.length > 0 ? named : build.defaultGoals())
        followTask(caller, goal, () => build.make(goal));
    };

    task.runsProjectCode();
    follow(false);
    if (conditions.size > 0) follow(true);
    for (const [index, condition] of [...conditions].entries()) {
      if (index >= MAX_CONDITIONS || conditions.size === 1) break;
      follow(false, condition);
      follow(true, condition);
    }
    if (conditions.size > COVERED) task.unknown(`how the conditions in ${path} combine`, 'code');
  });
}
