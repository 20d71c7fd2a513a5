import type { Call } from './call.ts';
import type { Effect, FileFilter, Invocation, Span } from './effect.ts';
import type { Machine } from './machine.ts';
import type { Name } from './policy/match/glob.ts';
import type { Pattern, Positions } from './text/wildcard.ts';

/** One command of a shell call, as it was typed and before anything is expanded. */
export interface TypedCommand extends Span {
  /** The spellings of the command that a rule is compared with, such as with and without its quotes. */
  readonly texts: readonly string[];
  /** Set if it may hold operators or redirections. */
  readonly isCompound: boolean;
}

/** A folder to search, and how much of a rule's pattern the folder's own path has matched. */
export interface SearchStart {
  readonly folder: string;
  readonly positions: Positions;
}

/** What a policy's rules can ask the analysis about a call, besides its effects. Nothing is worked out until a rule asks. */
export interface CallFacts {
  readonly call: Call;
  readonly machine: Machine;
  /** The results of `perCall` functions. */
  readonly cache: Map<object, unknown>;
  typedCommands(): readonly TypedCommand[];
  /** The host names among a command's arguments. */
  hostsNamed(invocation: Invocation): readonly string[];
  /** The reads and writes that code which the gate cannot see might make of the paths in its arguments. */
  possibleFileEffects(effect: Effect): readonly Effect[];
  /**
   * What a glob in an effect's target matches on disk, and where those paths really lead; `undefined` if that cannot be
   * told. `.git` and `node_modules` are searched only if the pattern names them.
   */
  expandGlob(glob: string, effect: Effect, pattern: Pattern<Name>): readonly string[] | undefined;
  /** Whether a folder holds a match that passes a filter; `undefined` if it has too many entries to tell. */
  holdsMatch(pattern: Pattern<Name>, start: SearchStart, fileFilter?: FileFilter): boolean | undefined;
}

/** A call, or one call of a batch, as the analysis hands it to the ladder. */
export interface AnalysedPart extends CallFacts {
  /** At least one. */
  readonly effects: readonly Effect[];
  /** The offset of this part's text in the text of the whole call (see `subjectOf`). */
  readonly offset: number;
}

/** Computes a value once for each call. Rules outlive a call in the daemon, so the call keeps the value. */
export function perCall<Value>(compute: (facts: CallFacts) => Value): (facts: CallFacts) => Value {
  return (facts) => {
    if (!facts.cache.has(compute)) facts.cache.set(compute, compute(facts));
    return facts.cache.get(compute) as Value;
  };
}
