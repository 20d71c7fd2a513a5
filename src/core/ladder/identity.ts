import type { Call } from '../call.ts';
import type { Effect, Invocation } from '../effect.ts';
import type { Machine } from '../machine.ts';
import { isRecord } from '../read-call.ts';

/**
 * Hashes that tell whether two calls, or two sets of effects, are the same. They are SHA-256, so they are safe to
 * store.
 */

/**
 * A call with the agent's descriptions and comments removed. Identities are computed from this, and a model sees only
 * this.
 */
export interface BareCall {
  readonly call: Call;
  /** Reads the call's scripts without their comments. */
  readonly machine: Machine;
  readonly effects: readonly Effect[];
  /** The effects that reached the last step. */
  readonly unsettled: readonly Effect[];
}

/** These effects record only the kind of work, so the command's operands are needed to tell two of them apart. */
const NEEDS_OPERANDS: readonly Effect['kind'][] = ['service', 'system', 'safeguard', 'signal'];

/**
 * A hash that is equal for the same input in the same folder, as long as the effects and the files that the call runs
 * or uses are unchanged.
 */
export function callIdentity(bare: BareCall): string {
  const { call, effects, machine } = bare;
  const files = filesUsedBy(effects).map((path) => machine.sha256({ path }));
  const acts = effectsIdentity(bare, effects);
  return digest([call.tool, call.input, call.cwd, call.workspace, acts, files], machine);
}

/**
 * A hash that is equal for the same effects, in any spelling and order. To hash only those that reached the last step,
 * pass a judgement's `unsettled`.
 */
export function effectsIdentity(bare: BareCall, effects: readonly Effect[]): string {
  return digest([...new Set(effects.map((effect) => effectIdentity(bare, effect)))].sort(), bare.machine);
}

export function effectIdentity({ call, machine }: BareCall, effect: Effect): string {
  const { span: _span, definiteOnly: _definiteOnly, invocation, ...act } = effect;
  if (act.kind === 'unknown') return digest([act.kind, act.place, invocationKey(invocation, call)], machine);
  if (NEEDS_OPERANDS.includes(act.kind))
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

/**
 * An invocation's program, arguments and folder. For the tool itself, as opposed to a command that it runs, the tool's
 * input serves as the arguments.
 */
function invocationKey({ program, args, cwd }: Invocation, call: Call): unknown[] {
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
