import type { Call } from '../core/call.ts';
import { type Effect, isReadOnly, sharesFiles } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import { withoutHolesIn } from '../core/text/holes.ts';
import { Bindings } from '../core/util/bindings.ts';
import { maskedWrites } from './checks/masked-writes.ts';
import { markIfQuoting } from './checks/quoted-secrets.ts';
import { tampering } from './checks/self-protection.ts';
import { Analysis, type Settings, wholeCall } from './engine/analysis.ts';
import { Exhausted } from './engine/budget.ts';
import { Command, type Interpreters } from './engine/command.ts';
import type { Trace } from './engine/trace.ts';
import { settleEnvReads } from './files/env-reads.ts';
import { machineWithoutHoles } from './files/outside-text.ts';
import { MalformedInput } from './host-tools/tool.ts';
import { followTool } from './host-tools/tools.ts';
import defer * as changedCode from './languages/changed/files.ts';
import { execute } from './programs/execute.ts';
import { type Findings, inEveryReading, merged } from './readings.ts';
import { followSource } from './scripts/follow.ts';
import { withoutComputedDeletes } from './scripts/project-code.ts';
import { followShell } from './shells/bash/interpreter.ts';
import defer * as targets from './targets/mark.ts';

const INTERPRETERS: Interpreters = {
  execute,
  shell: (caller, source, parameters, kind) =>
    followSource(caller, source, (text, inner) => followShell(inner, text, parameters, kind)),
  interpret: followShell,
  readChangedCode: (caller, loading) => changedCode.readChangedCode(caller, loading),
};

/** V8 bounds the depth of calls, the arguments of one, and the length of a text. */
function isOverflow(error: unknown): boolean {
  return error instanceof RangeError && /call stack|string length/.test(error.message);
}

/** What a call would do: at least one effect. It runs nothing and decides nothing. It fills in a `trace`, if it is given one. */
export function analyse(given: Call, outside: Machine, settings: Settings, trace?: Trace): Effect[] {
  const [call, machine] = [withoutHolesIn(given), machineWithoutHoles(outside)];
  const findings = inEveryReading(call, machine, (reading, shells) => {
    const analysis = new Analysis(call, machine, settings, reading, shells);
    if (reading.isMain) analysis.trace = trace;
    follow(analysis);
    return analysis;
  });
  const effects = merged(findings.map((each) => checked(call, machine, each)));
  return effects.length > 0 ? withoutComputedDeletes(effects) : [{ ...wholeCall(call), kind: 'inert' }];
}

/** Adds the effects that only show in the call as a whole: tampering with the gate, and writing a masked secret back. */
function checked(call: Call, machine: Machine, { effects: found, fileSystem }: Findings): Effect[] {
  const effects = [...found];
  effects.push(...tampering(effects, fileSystem));
  effects.push(...maskedWrites(call, effects, machine));
  return effects;
}

/** Whether an effect may act on a remote host, account or database, which could be production. */
function mayHaveRemoteTarget(effect: Effect): boolean {
  if (effect.kind === 'run' || effect.kind === 'unknown' || !sharesFiles(effect.place)) return true;
  return (effect.kind === 'service' || effect.kind === 'network') && !isReadOnly(effect);
}

function follow(analysis: Analysis): void {
  const { cwd } = analysis.call;
  const whole = wholeCall(analysis.call);
  const recording = analysis.effects.record();
  try {
    const frame = { cwd, env: Bindings.empty<string>(), stdin: undefined, file: undefined, depth: 0, ...whole };
    const command = new Command(INTERPRETERS, analysis, frame);
    followTool(command);
    settleEnvReads(analysis);
    if (analysis.effects.soFar.some(mayHaveRemoteTarget)) targets.markTargets(command, recording);
  } catch (thrown) {
    const error = isOverflow(thrown) ? new Exhausted('limit', 'it is past the limit of what fits in memory') : thrown;
    // What was found until then still counts.
    if (!(error instanceof Exhausted || error instanceof MalformedInput)) throw error;
    analysis.isExhausted = error instanceof Exhausted;
    analysis.effects.add({
      ...whole,
      kind: 'unknown',
      cause: error instanceof Exhausted ? error.resource : 'syntax',
      what: error.message,
    });
  } finally {
    analysis.budget.lift();
  }
  if (analysis.openedSecrets.size > 0) recording.rewrite((effect) => markIfQuoting(effect, analysis.openedSecrets));
}
