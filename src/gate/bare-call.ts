import { type Bare, withoutComments } from '../analysis/strip-comments.ts';
import { BATCH, type Call, partsOf, type ToolUse } from '../core/call.ts';
import { isPastLimit } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import type { Policy } from '../core/policy/policy.ts';
import { type Judgement, judge } from './judge.ts';

/** A call without what the agent says about it, and its effects. This is what has an identity, and what a model sees. */
export type BareCall = Bare & Pick<Judgement, 'effects' | 'unsettled'>;

/** Tools whose `description` is a remark to the person. For any other tool it is an argument. */
const DESCRIBED_TOOLS = ['Bash', 'Monitor', 'PowerShell', 'Agent', 'Task'];

/** It takes further analyses, and both the model and the person's channel may need it. */
const KNOWN = new WeakMap<Judgement['effects'], BareCall>();

export function bareCall(call: Call, judgement: Judgement, policy: Policy, machine: Machine): BareCall {
  const bare = KNOWN.get(judgement.effects) ?? strip(call, judgement, policy, machine);
  KNOWN.set(judgement.effects, bare);
  return bare;
}

function strip(given: Call, judgement: Judgement, policy: Policy, real: Machine): BareCall {
  // Each further analysis would run up to the limit again, and no model can let such a call through.
  const keepsComments = judgement.effects.some(isPastLimit);
  let machine = real;
  const calls = partsOf(given).map((part): ToolUse => {
    const call = { ...part, input: withoutDescription(part) };
    const bare = keepsComments ? { call, machine } : withoutComments(call, machine, policy);
    machine = bare.machine;
    return { tool: part.tool, input: trimmed(bare.call) };
  });
  const call = { ...given, ...(given.tool === BATCH ? { input: { calls } } : calls[0]) };
  const again = machine === real ? judgement : judge(call, policy, machine);
  // An allow rule may match the bare text alone, and the time may run out.
  const { effects, unsettled } = again.unsettled.length === judgement.unsettled.length ? again : judgement;
  return { call, machine, effects, unsettled };
}

function withoutDescription({ tool, input }: ToolUse): Call['input'] {
  const { description: _, ...bare } = input;
  return DESCRIBED_TOOLS.includes(tool) ? bare : input;
}

function trimmed({ tool, input }: ToolUse): Call['input'] {
  const { command } = input;
  return DESCRIBED_TOOLS.includes(tool) && typeof command === 'string' ? { ...input, command: command.trim() } : input;
}
