import type { CallFacts } from '../../call-facts.ts';
import { type Effect, type Invocation, sharesFiles } from '../../effect.ts';
import { isWithin } from '../../paths/path.ts';
import { isResolved } from '../../text/holes.ts';
import type { PolicyRule } from '../policy.ts';

export type Matcher = PolicyRule['matches'];

export type Matchers = Pick<PolicyRule, 'matches' | 'mayMatch' | 'findTyped'>;

export interface RuleContext {
  /**
   * Set for deny and ask rules, which apply if they could match. An allow rule applies only if it certainly matches.
   */
  readonly restricts: boolean;
  /** The folder of the project whose policy holds the rule. Elsewhere, the call's workspace takes its place. */
  readonly project?: string;
}

/** A rule that cannot be read. The message says why, and how to write it. */
export class RuleError extends Error {}

/** Whether an effect stands for work that the gate could not follow. */
export function isUnseen(effect: Effect): boolean {
  return effect.kind === 'unknown' || (effect.kind === 'run' && effect.code !== 'project');
}

/** The command that causes an effect and those that led to it, ending with the tool. */
export function chainOf({ invocation }: Effect): Invocation[] {
  const chain: Invocation[] = [];
  for (let link: Invocation | undefined = invocation; link; link = link.parent) chain.push(link);
  return chain;
}

type Where = Pick<CallFacts, 'call'> & Partial<Pick<CallFacts, 'machine'>>;

/**
 * The commands whose allow rule covers an effect: its own command, and any that ran the script or opened the connection
 * that it came from. Plain wrappers are excluded, or else allowing `timeout` would allow everything.
 */
export function responsibleCommands(effect: Effect, where: Where): Invocation[] {
  return chainOf(effect).filter((link, index, chain) => {
    const child = chain[index - 1];
    const leadsThere =
      !child || (child.file !== undefined && child.file !== link.file) || child.place.kind !== link.place.kind;
    return leadsThere && namesRealProgram(link, where);
  });
}

/**
 * Checks that a program's path means what a rule would mean by it: `./deploy.sh` is the project's script, and
 * `./tools/*` does not cover `./tools/../x`.
 */
function namesRealProgram({ program, cwd, place }: Invocation, { call, machine }: Where): boolean {
  if (!program.includes('/')) return true;
  const { workspace, platform } = call;
  const mayEscape = program.replace(/^(?:\.\.?\/)+/, '').includes('../') || !isResolved(program);
  const holds = (folder: string): boolean => isWithin(cwd, folder, platform);
  const isInProject = (): boolean =>
    holds(workspace) || machine?.worktrees?.counterparts(workspace).some(holds) === true;
  return !mayEscape && (program.startsWith('/') || !sharesFiles(place) || isInProject());
}
