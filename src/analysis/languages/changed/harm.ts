import type { Effect } from '../../../core/effect.ts';
import { UNKNOWN, withoutHoles } from '../../../core/text/holes.ts';
import { MIB } from '../../../core/text/units.ts';
import { Cache } from '../../../core/util/memo.ts';
import { Exhausted } from '../../engine/budget.ts';
import type { Command } from '../../engine/command.ts';
import { print } from '../../files/actions.ts';
import { authorshipOf, originalText } from '../../scripts/authorship.ts';
import defer * as javascript from '../javascript/language.ts';
import defer * as python from '../python/language.ts';
import { followCode, TOO_LARGE } from '../run.ts';
import type { Loading, Start } from '../start.ts';
import { isHarm, isOwn, isWorst, isWorthTracing } from './definite.ts';
import { fakesIn, isGivenFakeHome } from './fakes.ts';

/** Finds the definite harm in one new or changed file, analysed in isolation. */

interface File {
  readonly path: string;
  readonly source: string;
  readonly isTest: boolean;
  readonly alsoFollows?: string;
}

/** What a file's text shows without a look at the machine. */
interface Reading {
  readonly mayHarm: boolean;
  readonly isCutShort: boolean;
  /** The scripts that it starts. */
  readonly scripts: readonly string[];
}

const TASK_RUNNER = /^(?:npm|pnpm|yarn|make|just|task|mise)$/;

/** Keyed by everything that the result depends on, so that the same content is analysed only once. */
const readings = new Cache<Reading>(16 * MIB);

export interface Harm {
  /** What counts once the file is loaded. */
  readonly sure: readonly Effect[];
  /** What counts only if its function is seen to be called. */
  readonly latent: readonly Effect[];
  /** A part of the file was too large to follow. */
  readonly isCutShort?: boolean;
}

const NONE: Harm = { sure: [], latent: [] };

/** What a file does that is definite harm, and that it did not do when the session began. */
export function harmIn(command: Command, loading: Loading, file: File): Harm {
  const { sure, latent, isCutShort = false } = harmOfText(command, loading, file);
  const original = sure.length + latent.length > 0 ? originalText(command, file.path) : undefined;
  const before = original === undefined ? NONE : harmOfText(command, loading, { ...file, source: original });
  const without = (effects: readonly Effect[], old: readonly Effect[]): Effect[] => {
    const keys = new Set(old.map(keyOf));
    return effects.filter((effect) => !keys.has(keyOf(effect)));
  };
  return { sure: without(sure, before.sure), latent: without(latent, [...before.sure, ...before.latent]), isCutShort };
}

/** The part of a module's harm that the entry file reaches with its arguments. */
export function harmOnTheWay(
  command: Command,
  loading: Loading,
  module: string,
  harm: readonly Effect[],
): readonly Effect[] {
  const { start, entry } = loading;
  if (!start || entry === undefined) return harm;
  const effects = effectsOf(command, loading, { ...start, path: entry, alsoFollows: module });
  // A reading that was cut short proves nothing.
  return effects.some(endsReading) ? harm : among(harm, effects);
}

function endsReading(effect: Effect): boolean {
  return effect.kind === 'unknown' && effect.what === TOO_LARGE;
}

/** The part of a module's harm that a test reaches. */
export function harmUnderTest(
  command: Command,
  loading: Loading,
  test: string,
  module: string,
  harm: readonly Effect[],
): Effect[] {
  const source = command.fileSystem.files.machine.readText(test) ?? '';
  return among(harm, follow(command, loading, { path: test, source, isTest: true, alsoFollows: module }, []).sure);
}

function among(harm: readonly Effect[], reached: readonly Effect[]): Effect[] {
  const keys = new Set(reached.map(keyOf));
  return harm.filter((effect) => keys.has(keyOf(effect)));
}

function keyOf({ span: _span, invocation: _invocation, definiteOnly: _definiteOnly, ...act }: Effect): string {
  return JSON.stringify(act);
}

/** Most files are harmless whatever is on the machine. Only the rest are analysed against the real machine. */
function harmOfText(caller: Command, loading: Loading, file: File): Harm {
  const { path, source, isTest } = file;
  const { analysis, fileSystem, frame } = caller;
  const args = loading.runs === 'entry' && /argv|arg(?:s|parse)/i.test(source) ? caller.args.slice(1) : [];
  const argv = [...(loading.language === 'javascript' ? ['node'] : []), 'main', ...args];
  const env = isTest && isGivenFakeHome(caller, path) ? frame.env.with('HOME', UNKNOWN) : frame.env;
  const command = caller.with({ env });
  const { home, workspace, platform } = analysis.call;
  const circumstances = [
    path,
    isTest,
    argv,
    frame.cwd,
    frame.place,
    [...env],
    home,
    workspace,
    platform,
    analysis.settings.notSecret,
    analysis.settings.programs,
    analysis.settings.riskierPrograms,
  ];
  const key = JSON.stringify(circumstances) + source;
  const reading = readings.get(key) ?? readBlind(command, loading, file, argv);
  readings.set(key, reading);
  const isNew = (script: string): boolean => {
    const target = fileSystem.target(script);
    return (
      fileSystem.files.entry(target.real) !== undefined &&
      authorshipOf(caller, target) !== 'unchanged' &&
      !isApplication(script)
    );
  };
  const harm = reading.mayHarm || reading.scripts.some(isNew) ? follow(command, loading, file, argv) : NONE;
  return { ...harm, isCutShort: reading.isCutShort };
}

/** Whether a path is one of the application's own source files. Those are analysed separately, as changed modules. */
function isApplication(path: string): boolean {
  return /\/(?:src|lib|app|dist)\/.*\.(?:py|[cm]?[jt]sx?)$/.test(path);
}

function readBlind(command: Command, loading: Loading, file: File, argv: readonly string[]): Reading {
  const { sure, latent, effects } = follow(command.within(command.analysis.blind()), loading, file, argv);
  const scripts = effects.flatMap((effect) =>
    effect.kind === 'read' && effect.access === 'use' ? effect.target.path : [],
  );
  return {
    mayHarm: sure.length + latent.length > 0 || effects.some(({ invocation }) => TASK_RUNNER.test(invocation.program)),
    isCutShort: effects.some((effect) => endsReading(effect) && effect.invocation.file === file.path),
    scripts: [...new Set(scripts)],
  };
}

function follow(
  caller: Command,
  loading: Loading,
  { path, source, isTest, alsoFollows }: File,
  argv: readonly string[],
): Harm & { effects: readonly Effect[] } {
  const fakes = isTest ? fakesIn(source) : [];
  const { env, cwd } = caller.frame;
  const command = caller.with({
    env: fakes.includes('home') ? env.with('HOME', UNKNOWN) : env,
    cwd: fakes.includes('folder') ? `/${UNKNOWN}` : cwd,
  });
  const read = (alone: Start['alone']): readonly Effect[] =>
    effectsOf(command, loading, { source: withoutHoles(source), path, argv, alone, alsoFollows });
  const isReal = (effect: Effect): boolean => {
    if (!isOwn(effect)) return !fakes.includes('programs');
    return (
      effect.kind === 'secret' ||
      !fakes.includes(effect.kind === 'network' || effect.kind === 'service' ? 'network' : 'files')
    );
  };
  const harmAmong = (effects: readonly Effect[]): Effect[] =>
    effects.filter((effect) => isHarm(caller, effect, effects) && isReal(effect));
  const effects = read('whole');
  const possible = harmAmong(effects);
  // A runner calls a test's functions. A module's functions may never be called, so only the worst harm in them counts
  // as sure.
  if (isTest || possible.every(isWorst)) return { sure: possible, latent: [], effects };
  const onLoad = harmAmong(read('loaded')).filter((effect) => !isWorst(effect));
  return {
    sure: [...possible.filter(isWorst), ...onLoad],
    latent: possible.filter((effect) => isWorthTracing(effect, effects) && !isWorst(effect)),
    effects,
  };
}

/**
 * Analyses a file separately from the call, so that it neither uses up the call's budget nor leaves pending writes
 * behind.
 */
function effectsOf(
  caller: Command,
  { language }: Loading,
  start: Start & { readonly path: string },
): readonly Effect[] {
  const analysis = caller.analysis.again();
  const interpreter = language === 'python' ? 'python3' : 'node';
  const frame = { file: start.path, definiteOnly: true, stdin: undefined, depth: 0 };
  const command = caller.within(analysis).with(frame).child(interpreter, [start.path]);
  let isTooLarge = false;
  try {
    print(command, followCode(command, language === 'python' ? python.PYTHON : javascript.JAVASCRIPT, start));
  } catch (error) {
    if (!(error instanceof Exhausted) || error.resource === 'time') throw error;
    isTooLarge = true;
  }
  analysis.budget.lift();
  if (isTooLarge) command.unknown(TOO_LARGE, 'code');
  return analysis.effects.soFar;
}
