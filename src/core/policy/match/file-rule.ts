import type { Effect } from '../../effect.ts';
import type { Machine } from '../../machine.ts';
import type { Matcher, Matchers, RuleContext } from './matcher.ts';
import { type FileEffect, namedPathTest, pathTest } from './path.ts';
import { fileEffectsGiven } from './unseen.ts';

/** What shows the names in a folder or the facts of a file. Other programs only test whether it is there. */
const LISTER = /^(?:Glob|LS|g?ls|eza|exa|lsd|tree|g?find|fd|rg|g?stat|file|Get-(?:Child)?Item|mcp__.*)$/;

/** Matches the inside of `Read(...)` or `Edit(...)`. */
export function fileMatchers(isRead: boolean, specifier: string, context: RuleContext): Matchers {
  const { restricts } = context;
  const [concerns, test] = [isRead ? reads : changes, pathTest(specifier, context)];
  if (!restricts) return { matches: (effect, call, machine) => concerns(effect, false) && test(effect, call, machine) };
  const isNamed = namedPathTest(specifier, context);
  const matches: Matcher = (effect, call, machine) => {
    if (concerns(effect, true)) return test(effect, call, machine) || isNamed(effect, call, machine, 'below');
    return isRead && listsOrFills(effect, machine) && isNamed(effect, call, machine, 'itself');
  };
  return {
    matches,
    mayMatch: (effect, _, call, machine) =>
      fileEffectsGiven(effect, call, machine).some(
        (given) => concerns(given, true) && isNamed(given, call, machine, 'below'),
      ),
  };
}

/** What may not be read may not be edited either, as an edit can show it. */
function reads(effect: Effect, restricts: boolean): effect is FileEffect {
  if (effect.kind === 'read') return !restricts || effect.access !== 'names';
  return restricts && effect.kind === 'write' && effect.mode === 'edit';
}

/** Nor may it be listed or written. A build still fills its output folder, and the project's own scripts their files. */
function listsOrFills(effect: Effect, machine: Machine): effect is FileEffect {
  if (effect.kind === 'read') return !effect.definiteOnly && LISTER.test(effect.invocation.program);
  if (effect.kind !== 'write' || effect.definiteOnly) return false;
  if (effect.invocation.program === 'Write' || effect.content !== undefined) return true;
  const isFile = machine.entry(effect.target.real)?.kind === 'file';
  return isFile && effect.mode !== 'attributes' && effect.mode !== 'create';
}

export function changes(effect: Effect): effect is FileEffect {
  return effect.kind === 'write' || effect.kind === 'delete';
}
