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

const REPLACED = 'A file that the sandbox guards was replaced from outside. Start "gatehouse run" again.';
const UNSAVED = 'The unsaved work of the workspace cannot be saved within the "undo" limits.';

/**
 * Allows a call that lacks an allow only for code that the gate cannot see, once the workspace is saved. Any other call
 * gets no verdict here, and so the one that it would get outside. The person is warned of a cause that they can remove.
 */
export async function allowIfConfined(
  judged: CallUnderReview,
  confinement: Confinement,
): Promise<{ verdict?: Verdict; warning?: string }> {
  const { home, call, machine, policy, verdict } = judged;
  if (!isCovered(judged)) return {};
  const declined = (cause: string): { warning: string } => ({
    warning: `This call is judged as outside the sandbox. ${cause}`,
  });
  if (!confinement.isIntact()) return declined(REPLACED);
  if (!(await confinement.snapshots.take({ home, call, machine, limits: policy.undo }))) return declined(UNSAVED);
  const effects = verdict.effects.map((each) => (isOpen(each) ? { ...each, ruling: ALLOWED } : each));
  return { verdict: { ...ALLOWED, effect: verdict.effect, effects } };
}

function isCovered({ call, policy, verdict, bare }: CallUnderReview): boolean {
  return (
    verdict.decision === 'pass' &&
    !call.planning &&
    policy.undo.callMiB > 0 &&
    !isDisabled(CONFINED, policy.disabled) &&
    partsOf(call).every(({ tool }) => SHELL_TOOLS.includes(tool)) &&
    verdict.effects.filter(isOpen).every(({ effect }) => CONFINED.matches(effect)) &&
    handedFiles.guardedFileHanded(bare(), policy) === undefined
  );
}

function isOpen({ ruling }: RuledEffect): boolean {
  return ruling.decision !== 'allow';
}
