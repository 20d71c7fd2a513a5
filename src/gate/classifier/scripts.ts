import type { Effect, Invocation } from '../../core/effect.ts';
import type { BareCall } from '../../core/ladder/identity.ts';
import { hasRole } from '../../core/policy/builtin/rule.ts';

export interface Script {
  readonly path: string;
  readonly text: string;
  /** Whether an effect that the model is to judge comes from it. */
  readonly isNeeded: boolean;
}

/** The scripts and task files that a call runs, needed ones first. One that is a credential file, as in `source .env`, is left out. */
export function scriptsOf({ effects, unsettled, machine }: BareCall): Script[] {
  const needed = filesBehind(unsettled);
  const secret = new Set(
    effects.flatMap((effect) =>
      effect.kind === 'read' && hasRole(effect, 'credential', 'private') ? [effect.target.path] : [],
    ),
  );
  return [...new Set([...needed, ...filesBehind(effects)])].flatMap((path) => {
    const text = secret.has(path) ? undefined : machine.readText(path, /\.psm?1$/i.test(path) ? 'by-mark' : 'utf-8');
    return text === undefined ? [] : [{ path, text, isNeeded: needed.has(path) }];
  });
}

function filesBehind(effects: readonly Effect[]): Set<string> {
  const files = new Set<string>();
  for (const effect of effects) {
    for (let step: Invocation | undefined = effect.invocation; step; step = step.parent) {
      if (step.file) files.add(step.file);
    }
  }
  return files;
}
