import type { Call } from '../call.ts';
import type { Effect, Invocation } from '../effect.ts';
import type { Machine } from '../machine.ts';
import { isRecord } from '../read-call.ts';

/** When two calls, or two sets of effects, are the same. An identity is a SHA-256, so it is fit to store. */

/** A call without what the agent says about it. This is what has an identity, and what a model sees. */
export interface BareCall {
  readonly call: Call;
  /** Reads the call's scripts without their comments. */
  readonly machine: Machine;
  readonly effects: readonly Effect[];
  /** The effects that reached the last step. */
  readonly unsettled: readonly Effect[];
}

/** Effects that only name their kind of work, so that the operands tell one from another. */
const SUMMARISED: readonly Effect['kind'][] = ['service', 'system', 'safeguard', 'signal'];

/** The same for the same input in the same folder, while it has the same effects and the files that it runs or uses are unchanged. */
export function callIdentity(bare: BareCall): string {
  const { call, effects, machine } = bare;
  const files = filesUsedBy(effects).map((path) => machine.sha256({ path }));
  const acts = effectsIdentity(bare, effects);
  return digest([call.tool, call.input, call.cwd, call.workspace, acts, files], machine);
}

/** The same for every spelling and order of the same effects. Pass a judgement's `unsettled` for those of the last step. */
export function effectsIdentity(bare: BareCall, effects: readonly Effect[]): string {
  return digest([...new Set(effects.map((effect) => effectIdentity(bare, effect)))].sort(), bare.machine);
}

export function effectIdentity({ call, machine }: BareCall, effect: Effect): string {
  const { span: _span, definiteOnly: _definiteOnly, invocation, ...act } = effect;
  if (act.kind === 'unknown') return digest([act.kind, act.place, exactly(invocation, call)], machine);
  if (SUMMARISED.includes(act.kind))
    return digest(
      [{ ...act, what: undefined, byName: undefined }, invocation.program, operandsOf(invocation)],
      machine,
    );
  const isOnFile = act.kind === 'read' || act.kind === 'write' || act.kind === 'delete';
  return digest(
    { ...act, ...(isOnFile && { target: act.target.real, content: undefined, adds: undefined }), drops: undefined },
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
  return [program, program === call.tool ? call.input : args, cwd];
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
