import { type Call, subjectOf } from '../core/call.ts';
import { type Effect, isPastLimit, LOCAL } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import { Bindings } from '../core/util/bindings.ts';
import { runsOnLiveData } from './checks/live-stage.ts';
import { maskedWrites } from './checks/masked-writes.ts';
import { tampering } from './checks/self-protection.ts';
import { Analysis, type Engine, Exhausted, type Settings } from './engine/analysis.ts';
import { effectsOfChanges } from './engine/authorship.ts';
import { Command } from './engine/command.ts';
import { furtherDamage, mayDamageFiles } from './engine/failed-substitutions.ts';
import { withoutComputedDeletes } from './engine/project-code.ts';
import type { Trace } from './engine/trace.ts';
import { settleEnvReads } from './files/env-reads.ts';
import { MalformedInput } from './host-tools/tool.ts';
import { followTool } from './host-tools/tools.ts';
import defer * as changedCode from './languages/changed/files.ts';
import { execute } from './programs/execute.ts';
import { followShell } from './shells/bash/interpreter.ts';
import { inEveryReading, type Reading } from './shells/bash/reading.ts';

const ENGINE: Engine = {
  execute,
  shell: followShell,
  changedCode: (caller, loading) => changedCode.readChangedCode(caller, loading),
};

/** V8 bounds the depth of calls, the arguments of one, and the length of a text. */
function isOverflow(error: unknown): boolean {
  return error instanceof RangeError && /call stack|string length/.test(error.message);
}

/** What a call would do: at least one effect. It runs nothing and decides nothing. It fills in a `trace`, if it is given one. */
export function analyse(call: Call, machine: Machine, settings: Settings, trace?: Trace): Effect[] {
  return inEveryReading(call, machine, (reading) => analyseAs(reading, call, machine, settings, trace));
}

function analyseAs(reading: Reading, call: Call, machine: Machine, settings: Settings, trace?: Trace): Effect[] {
  const analysis = new Analysis(call, machine, settings, ENGINE, reading);
  const { effects } = analysis;
  analysis.trace = trace;
  follow(analysis);
  if (analysis.substitutions === 'work' && effects.some(mayDamageFiles)) {
    const failing = analysis.again();
    failing.substitutions = 'fail';
    follow(failing);
    effects.push(
      ...furtherDamage(effects, failing.effects, analysis.fileSystem(LOCAL)),
      ...failing.effects.filter(isPastLimit),
    );
  }
  if (analysis.revisions.length > 0)
    effects.push(...effectsOfChanges(reread(analysis, 'present'), reread(analysis, 'original'), analysis.revisions));
  for (const shortfall of [machine.gitShortfall?.(), analysis.fileSystem(LOCAL).shortfall])
    if (shortfall) effects.push({ ...wholeOf(call), kind: 'unknown', ...shortfall });
  effects.push(...runsOnLiveData(effects));
  effects.push(...tampering(effects, analysis.fileSystem(LOCAL)));
  effects.push(...maskedWrites(call, effects, machine));
  return effects.length > 0 ? withoutComputedDeletes(effects) : [{ ...wholeOf(call), kind: 'inert' }];
}

function reread(analysis: Analysis, changedScripts: Analysis['changedScripts']): Effect[] {
  const next = analysis.again();
  next.changedScripts = changedScripts;
  follow(next);
  return next.effects;
}

/** The call itself, as the cause of an effect. */
function wholeOf(call: Call): Pick<Effect, 'place' | 'span' | 'invocation' | 'definiteOnly'> {
  return {
    place: LOCAL,
    span: { start: 0, end: subjectOf(call).length },
    invocation: { program: call.tool, args: [], cwd: call.cwd, place: LOCAL },
    definiteOnly: false,
  };
}

function follow(analysis: Analysis): void {
  const { cwd } = analysis.call;
  const whole = wholeOf(analysis.call);
  try {
    followTool(
      new Command(analysis, { cwd, env: Bindings.empty(), stdin: undefined, file: undefined, depth: 0, ...whole }),
    );
    settleEnvReads(analysis);
  } catch (thrown) {
    const error = isOverflow(thrown) ? new Exhausted('limit', 'it is past the limit of what fits in memory') : thrown;
    // What was found until then still counts.
    if (!(error instanceof Exhausted || error instanceof MalformedInput)) throw error;
    analysis.effects.push({
      ...whole,
      kind: 'unknown',
      cause: error instanceof Exhausted ? error.resource : 'syntax',
      what: error.message,
    });
  }
}
