import type { Call } from '../call.ts';
import type { Effect, Invocation } from '../effect.ts';
import type { Machine } from '../machine.ts';
import { isRecord } from '../read-call.ts';

/** When two calls, or two sets of effects, are the same. An identity is a SHA-256, so it is fit to store. */

/** Give a call without its descriptions and comments, which are no part of an identity. */
interface AnalysedCall {
  readonly call: Call;
  readonly effects: readonly Effect[];
  readonly machine: Machine;
}

/** These effects only say what kind of work is done (`kill` signals a process), so their operands count too. */
const SUMMARISED: readonly Effect['kind'][] = ['service', 'system', 'signal'];

/** The same for the same input in the same folder, while it has the same effects and the files that it runs or uses are unchanged. */
export function callIdentity(analysed: AnalysedCall): string {
  const { call, effects, machine } = analysed;
  const files = filesUsedBy(effects).map((path) => machine.sha256({ path }));
  const acts = effectsIdentity(analysed, effects);
  return digest([call.tool, call.input, call.cwd, call.workspace, acts, files], machine);
}

/** The same for every spelling and order of the same effects. Pass a judgement's `unsettled` for those of the last step. */
export function effectsIdentity(analysed: AnalysedCall, effects: readonly Effect[]): string {
  return digest([...new Set(effects.map((effect) => effectIdentity(analysed, effect)))].sort(), analysed.machine);
}

export function effectIdentity({ call, machine }: AnalysedCall, effect: Effect): string {
  const { span: _span, definiteOnly: _definiteOnly, invocation, ...act } = effect;
  if (act.kind === 'unknown') return digest([act.kind, act.place, exactly(invocation, call)], machine);
  if (SUMMARISED.includes(act.kind))
    return digest([{ ...act, what: undefined }, invocation.program, operandsOf(invocation)], machine);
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

/** An effect of the tool itself, such as an MCP tool, has no arguments, so the tool's input stands in for them. */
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
