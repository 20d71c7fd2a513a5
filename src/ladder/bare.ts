import { type Bare, withoutComments } from '../analysis/comments.ts';
import type { Call, ToolUse } from '../model/call.ts';
import type { Machine } from '../model/machine.ts';
import type { Policy } from '../policy/policy.ts';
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
  const { call, machine } = withoutComments({ ...given, input: withoutDescription(given) }, real, policy);
  const again = machine === real ? judgement : judge(call, policy, machine);
  // An allow rule may match the bare text alone, and the time may run out.
  const { effects, unsettled } = again.unsettled.length === judgement.unsettled.length ? again : judgement;
  const { command } = call.input;
  const isShell = DESCRIBED_TOOLS.includes(call.tool) && typeof command === 'string';
  const input = isShell ? { ...call.input, command: command.trim() } : call.input;
  return { call: { ...call, input }, machine, effects, unsettled };
}

function withoutDescription({ tool, input }: ToolUse): Call['input'] {
  const { description: _, ...bare } = input;
  return DESCRIBED_TOOLS.includes(tool) ? bare : input;
}
