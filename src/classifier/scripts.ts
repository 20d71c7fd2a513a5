import { withoutComments } from '../analysis/shell/comments.ts';
import type { Judgement } from '../ladder/judge.ts';
import type { Effect, Invocation } from '../model/effect.ts';
import type { Machine } from '../model/machine.ts';
import { hasRole } from '../policy/builtin/rule.ts';

export interface Script {
  readonly path: string;
  readonly text: string;
  /** Whether an effect that the model is to judge comes from it. */
  readonly isNeeded: boolean;
}

const SHELL = /^(?:(?:ba|da|z|k)?sh|source|\.)$/;
const SHELL_NAME = /\.(?:ba|z|k)?sh$/;
const SHELL_HEADER = /^#!.*\b(?:ba|da|z|k)?sh\b/;

/** The scripts and task files that a call runs, needed ones first. One that is a credential file, as in `source .env`, is left out. */
export function scriptsOf({ effects, unsettled }: Judgement, machine: Machine): Script[] {
  const needed = startersOf(unsettled);
  const secret = new Set(
    effects.flatMap((effect) =>
      effect.kind === 'read' && hasRole(effect, 'credential', 'private') ? [effect.target.path] : [],
    ),
  );
  return [...new Map([...needed, ...startersOf(effects)])].flatMap(([path, starter]) => {
    const text = secret.has(path) ? undefined : machine.readText(path);
    if (text === undefined) return [];
    const isShell = SHELL.test(starter) || SHELL_NAME.test(path) || SHELL_HEADER.test(text);
    return [{ path, text: isShell ? withoutComments(text) : text, isNeeded: needed.has(path) }];
  });
}

/** Each file that the effects come from, with the program that opens it. */
function startersOf(effects: readonly Effect[]): Map<string, string> {
  const starters = new Map<string, string>();
  for (const effect of effects) {
    for (let step: Invocation | undefined = effect.invocation; step; step = step.parent) {
      if (step.file) starters.set(step.file, step.parent?.program ?? '');
    }
  }
  return starters;
}
