import type { Call } from '../../call.ts';
import { type Effect, type Invocation, sharesFiles } from '../../effect.ts';
import type { Machine } from '../../machine.ts';
import { isWithin } from '../../paths/path.ts';
import { isResolved } from '../../text/holes.ts';
import type { PolicyRule } from '../policy.ts';

export type Matcher = PolicyRule['matches'];

export type Matchers = Pick<PolicyRule, 'matches' | 'mayMatch' | 'findTyped'>;

export interface RuleContext {
  /** A rule that restricts holds if it could match. One that allows holds only if it must. */
  readonly restricts: boolean;
  /** The folder of the project whose policy holds the rule. Elsewhere, the call's workspace takes its place. */
  readonly project?: string;
}

/** A rule that cannot be read. The message says why, and how to write it. */
export class RuleError extends Error {}

/** The command that causes an effect and those that led to it, ending with the tool. */
export function chainOf({ invocation }: Effect): Invocation[] {
  const chain: Invocation[] = [];
  for (let link: Invocation | undefined = invocation; link; link = link.parent) chain.push(link);
  return chain;
}

/**
 * The commands that answer for an effect: its own, and any that opened the script or reached the place it came from.
 * A plain wrapper answers for nothing, or allowing `timeout` would allow everything.
 */
export function answerableFor(effect: Effect, call: Call, machine?: Machine): Invocation[] {
  return chainOf(effect).filter((link, index, chain) => {
    const child = chain[index - 1];
    const leadsThere =
      !child || (child.file !== undefined && child.file !== link.file) || child.place.kind !== link.place.kind;
    return leadsThere && isWhatItSeems(link, call, machine);
  });
}

/** `./deploy.sh` in a rule means the project's script, and `./tools/*` does not mean `./tools/../x`. */
function isWhatItSeems({ program, cwd, place }: Invocation, { workspace, platform }: Call, machine?: Machine): boolean {
  if (!program.includes('/')) return true;
  const strays = program.replace(/^(?:\.\.?\/)+/, '').includes('../') || !isResolved(program);
  const holds = (folder: string): boolean => isWithin(cwd, folder, platform);
  const isInProject = (): boolean =>
    holds(workspace) || machine?.worktrees?.counterparts(workspace).some(holds) === true;
  return !strays && (program.startsWith('/') || !sharesFiles(place) || isInProject());
}
