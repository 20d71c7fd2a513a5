import type { Effect } from '../../effect.ts';
import type { Machine } from '../../machine.ts';
import type { Matcher, Matchers, RuleContext } from './matcher.ts';
import { type FileEffect, namedPathTest, pathTest } from './path.ts';

/**
 * Programs and tools that show a folder's names or a file's metadata. Other programs only test whether a path exists.
 */
const LISTER = /^(?:Glob|LS|g?ls|eza|exa|lsd|tree|g?find|fd|rg|g?stat|file|Get-(?:Child)?Item|mcp__.*)$/;

/** Matches the inside of `Read(...)` or `Edit(...)`. */
export function fileMatchers(isRead: boolean, specifier: string, context: RuleContext): Matchers {
  const { restricts } = context;
  const [concerns, test] = [isRead ? reads : changes, pathTest(specifier, context)];
  if (!restricts) return { matches: (effect, facts) => concerns(effect, false) && test(effect, facts) };
  const isNamed = namedPathTest(specifier, context);
  const matches: Matcher = (effect, facts) => {
    if (concerns(effect, true)) return test(effect, facts) || isNamed(effect, facts, 'below');
    return isRead && listsOrOverwrites(effect, facts.machine) && isNamed(effect, facts, 'itself');
  };
  return {
    matches,
    mayMatch: (effect, _, facts) =>
      facts.possibleFileEffects(effect).some((given) => concerns(given, true) && isNamed(given, facts, 'below')),
  };
}

/**
 * Whether a `Read` rule applies to an effect. One that denies a read also stops an edit, since an edit can show the
 * file.
 */
function reads(effect: Effect, restricts: boolean): effect is FileEffect {
  if (effect.kind === 'read') return !restricts || effect.access !== 'names';
  return restricts && effect.kind === 'write' && effect.mode === 'edit';
}

/** A `Read` rule also stops listing and overwriting the file. Builds and the project's own scripts may still write it. */
function listsOrOverwrites(effect: Effect, machine: Machine): effect is FileEffect {
  if (effect.kind === 'read') return !effect.definiteOnly && LISTER.test(effect.invocation.program);
  if (effect.kind !== 'write' || effect.definiteOnly) return false;
  if (effect.invocation.program === 'Write' || effect.content !== undefined) return true;
  const isFile = machine.entry(effect.target.real)?.kind === 'file';
  return isFile && effect.mode !== 'attributes' && effect.mode !== 'create';
}

export function changes(effect: Effect): effect is FileEffect {
  return effect.kind === 'write' || effect.kind === 'delete';
}
