import { ACTIONS, type Action, type ProgramTable } from '../../core/program.ts';
import type { Command } from '../engine/command.ts';
import { AddedTargets } from '../targets/started.ts';
import { applyAction } from './actions.ts';
import { otherReadings, readLine } from './line.ts';
import { matchAny, matchCommand } from './patterns.ts';
import { targetsOf } from './targets.ts';

const RISKY: readonly Action[] = ACTIONS.slice(ACTIONS.indexOf('change'));

/**
 * Reports the risky actions and the targets that a policy's description gives a command, on top of all that is known of
 * it. Nothing else of the description counts, so it needs no trust.
 */
export function addRisk(command: Command, table: ProgramTable): void {
  const { args, frame } = command;
  const added = command.analysis.state(AddedTargets);
  const first = readLine(table, args);
  for (const { level, depth, options } of [first, ...otherReadings(table, args, first)]) {
    const { action, length } = matchCommand(level, options);
    const isDescribed = action !== 'unknown' || length > 0;
    const holds = (each: Action): boolean =>
      (each === action && isDescribed) || matchAny(level.also?.[each] ?? [], options) !== undefined;
    for (const each of RISKY.filter(holds))
      applyAction(command, table, { action: each, length, args, operands: options.operands, inputs: [] });
    const targets = targetsOf(command, level.targets, options, depth);
    added.set(frame.invocation, [...(added.get(frame.invocation) ?? []), ...targets]);
  }
}
