import type { Invocation, ServiceTarget } from '../../core/effect.ts';
import type { Command } from '../engine/command.ts';

/** The commands of a call, in the order in which they start. */
export class StartedCommands extends Map<Invocation, Command> {}

/** What each command is aimed at, by the entry or tool that describes it. */
export class GivenTargets extends Map<Invocation, readonly ServiceTarget[]> {}

/** The same by descriptions that may only add risk. These never show a cluster to be local. */
export class AddedTargets extends Map<Invocation, readonly ServiceTarget[]> {}

/** An invocation and those that led to it, the nearest first. */
export function lineageOf(invocation: Invocation): Invocation[] {
  return invocation.parent ? [invocation, ...lineageOf(invocation.parent)] : [invocation];
}
