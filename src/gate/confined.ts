import defer * as handedFiles from '../analysis/checks/handed-files.ts';
import { partsOf } from '../core/call.ts';
import { CONFINED } from '../core/policy/builtin/confined.ts';
import { isDisabled } from '../core/policy/builtin/rule.ts';
import type { RuledEffect, Ruling, Verdict } from '../core/verdict.ts';
import type { Confinement } from './interface.ts';
import type { CallUnderReview } from './review.ts';

/** Any other tool may do its work outside the sandbox, as a remote MCP server does. */
const SHELL_TOOLS = ['Bash', 'Monitor', 'PowerShell'];

const ALLOWED: Ruling = {
  decision: 'allow',
  layer: 'routine',
  rule: CONFINED.id,
  cause: { kind: 'built-in', rule: CONFINED },
};

/**
 * Allows a call that lacks an allow only for code that the gate cannot see, once the workspace is saved. It gives
 * `undefined` for any other call, which then gets the verdict that it would get outside the sandbox.
 */
export async function allowIfConfined(judged: CallUnderReview, confinement: Confinement): Promise<Verdict | undefined> {
  const { home, call, machine, policy, verdict } = judged;
  if (verdict.decision !== 'pass' || call.planning || isDisabled(CONFINED, policy.disabled)) return undefined;
  if (!partsOf(call).every(({ tool }) => SHELL_TOOLS.includes(tool))) return undefined;
  const isOpen = ({ ruling }: RuledEffect): boolean => ruling.decision !== 'allow';
  if (!verdict.effects.filter(isOpen).every(({ effect }) => CONFINED.matches(effect))) return undefined;
  if (handedFiles.guardedFileHanded(judged.bare(), policy) !== undefined || !confinement.isIntact()) return undefined;
  if (!(await confinement.snapshots.take({ home, call, machine, limits: policy.undo }))) return undefined;
  const effects = verdict.effects.map((each) => (isOpen(each) ? { ...each, ruling: ALLOWED } : each));
  return { ...ALLOWED, effect: verdict.effect, effects };
}
