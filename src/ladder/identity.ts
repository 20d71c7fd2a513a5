import { withoutComments } from '../analysis/shell/comments.ts';
import type { Call } from '../model/call.ts';
import type { Effect, Invocation } from '../model/effect.ts';
import type { Machine } from '../model/machine.ts';
import { isRecord } from '../model/read-call.ts';

/** When two calls, or two sets of effects, are the same. An identity is a SHA-256, so it is fit to store. */

const SHELL_TOOLS = ['Bash', 'Monitor'];
/** Tools whose `description` is a remark to the person. For any other tool it is an argument. */
const DESCRIBED_TOOLS = [...SHELL_TOOLS, 'PowerShell', 'Agent', 'Task'];
/** Effects that only name their kind of work, so that the operands tell one from another. */
const SUMMARISED: readonly Effect['kind'][] = ['service', 'system', 'signal'];

/** A call's input without what the agent says about it: its description and its shell comments. */
export function bareInput({ tool, input }: Pick<Call, 'tool' | 'input'>): Call['input'] {
  if (!DESCRIBED_TOOLS.includes(tool)) return input;
  const { description: _, ...bare } = input;
  const isShell = SHELL_TOOLS.includes(tool) && typeof bare.command === 'string';
  return isShell ? { ...bare, command: withoutComments(String(bare.command)).trim() } : bare;
}

/** The same for the same input in the same folder, while it has the same effects and the files that it runs or uses are unchanged. */
export function callIdentity(call: Call, effects: readonly Effect[], machine: Machine): string {
  const files = filesUsedBy(effects).map((path) => machine.sha256({ path }));
  const acts = effectsIdentity(call, effects, machine);
  return digest([call.tool, bareInput(call), call.cwd, call.workspace, acts, files], machine);
}

/** The same for every spelling and order of the same effects. Pass a judgement's `unsettled` for those of the last step. */
export function effectsIdentity(call: Call, effects: readonly Effect[], machine: Machine): string {
  return digest([...new Set(effects.map((effect) => effectIdentity(call, effect, machine)))].sort(), machine);
}

export function effectIdentity(call: Call, effect: Effect, machine: Machine): string {
  const { span: _span, committed: _committed, invocation, ...act } = effect;
  if (act.kind === 'unknown') return digest([act.kind, act.place, exactly(invocation, call)], machine);
  if (SUMMARISED.includes(act.kind))
    return digest([{ ...act, what: undefined }, invocation.program, operandsOf(invocation)], machine);
  const isOnFile = act.kind === 'read' || act.kind === 'write' || act.kind === 'delete';
  return digest(
    { ...act, ...(isOnFile && { target: act.target.real, content: undefined }), drops: undefined },
    machine,
  );
}

/** The scripts, task files and other files that the effects hand to a program. */
export function filesUsedBy(effects: readonly Effect[]): string[] {
  const used = effects.flatMap((effect) =>
    effect.kind === 'read' && effect.access === 'use' && effect.target.zone !== 'remote' ? [effect.target.real] : [],
  );
  return [...new Set(used)].sort();
}

/** What belongs to the tool itself, rather than to a command that it runs, has the tool's input for arguments. */
function exactly({ program, args, cwd }: Invocation, call: Call): unknown[] {
  return [program, program === call.tool ? bareInput(call) : args, cwd];
}

function operandsOf({ args }: Invocation): string[] {
  return args.flatMap((arg) => (arg.startsWith('-') ? arg.split('=').slice(1) : [arg])).sort();
}

function digest(value: unknown, machine: Machine): string {
  const text = JSON.stringify(value, (_, part) =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
  return machine.sha256({ text }) ?? text;
}
