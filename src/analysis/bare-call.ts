import { BATCH, type Call, partsOf, type ToolUse } from '../core/call.ts';
import { type Effect, isPastLimit } from '../core/effect.ts';
import type { BareCall } from '../core/ladder/identity.ts';
import type { Machine } from '../core/machine.ts';
import type { Policy } from '../core/policy/policy.ts';
import { withoutComments } from './strip-comments.ts';

/** Tools whose `description` is a remark to the person. For any other tool it is an argument. */
const DESCRIBED_TOOLS = ['Bash', 'Monitor', 'PowerShell', 'Agent', 'Task'];

/** The call without its description and comments. The machine is the given one if there were no comments to hide. */
export function withoutRemarks(
  given: Call,
  effects: readonly Effect[],
  real: Machine,
  policy: Policy,
): Pick<BareCall, 'call' | 'machine'> {
  // Each further analysis would run up to the limit again, and no model can let such a call through.
  const keepsComments = effects.some(isPastLimit);
  let machine = real;
  const calls = partsOf(given).map((part): ToolUse => {
    const call = { ...part, input: withoutDescription(part) };
    const bare = keepsComments ? { call, machine } : withoutComments(call, machine, policy);
    machine = bare.machine;
    return { tool: part.tool, input: trimmed(bare.call) };
  });
  return { call: { ...given, ...(given.tool === BATCH ? { input: { calls } } : calls[0]) }, machine };
}

function withoutDescription({ tool, input }: ToolUse): Call['input'] {
  const { description: _, ...bare } = input;
  return DESCRIBED_TOOLS.includes(tool) ? bare : input;
}

function trimmed({ tool, input }: ToolUse): Call['input'] {
  const { command } = input;
  return DESCRIBED_TOOLS.includes(tool) && typeof command === 'string' ? { ...input, command: command.trim() } : input;
}
