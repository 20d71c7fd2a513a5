import { posix } from 'node:path';
import type { Effect, EffectOf, Invocation } from '../../core/effect.ts';
import { isEnvFile } from '../../core/secrets/variables.ts';
import { splitWords } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import type { Recording } from '../engine/effect-log.ts';

const LIVE_STAGE = /(?:^|[^a-z])(?:prod|production|staging)(?![a-z])/i;
const STAGE_VARIABLES = splitWords(`
  NODE_ENV DENO_ENV BUN_ENV RAILS_ENV RACK_ENV HANAMI_ENV APP_ENV MIX_ENV FLASK_ENV DJANGO_ENV GO_ENV SYMFONY_ENV ENV STAGE
  DJANGO_SETTINGS_MODULE SPRING_PROFILES_ACTIVE ENVIRONMENT APP_ENVIRONMENT ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT`);
const BUILDER = /^(?:tsc|eslint|prettier|webpack|rollup|esbuild|tsup|babel|tailwindcss|postcss)$/;
const BUILD_TASK =
  /^(?:build|assemble|compile|package|install|ci|lint|typecheck|check|assets|collectstatic)(?::|$)|:build$|^build\.\w+$|^(?:deps|assets|phx\.digest)\b(?:\.\w+)?$/;
/** These, and the values of the flags that pick a part of the project, may come before the name of a task. */
const BEFORE_TASK = /^(?:-.*|run|clean|manage\.py)$/;
const PICKS_PART = /^(?:-[CFw]|-pl|--(?:filter|workspace|prefix|dir|cwd))$/;

/** Whether a name is that of a stage with real users or real data. */
export function isLiveStage(name: string): boolean {
  return LIVE_STAGE.test(name);
}

/** The live stage that the call's variables select for a command, as `NODE_ENV=production` does. */
export function selectedStage({ frame }: Command): string | undefined {
  return STAGE_VARIABLES.map((name) => frame.env.get(name) ?? '').find((value) => value !== '' && isLiveStage(value));
}

/**
 * Reports a command that does more than build while a live stage is selected. `recording` has its effects. It is
 * reported once for the typed command and once for project code, where only definite harm counts.
 */
export function noteLiveStage(command: Command, recording: Recording): void {
  const stage = selectedStage(command);
  if (stage === undefined) return;
  const effects = recording.effects();
  const isReported = effects.some(
    ({ kind, definiteOnly }) => kind === 'unknown' && definiteOnly === command.frame.definiteOnly,
  );
  if (!isReported && effects.some(mayTouchData))
    command.unknown(`what ${command.program} does to the data of ${stage}`);
}

/**
 * Project code that runs after the call has opened a file such as `.env.production` may work on live data, whichever
 * way the variables reach it: `source`, `--env-file`, `export $(cat ...)` or a copy to `.env`.
 */
export function runsOnLiveData(effects: readonly Effect[]): Effect[] {
  const loading = effects.find(opensLiveSettings);
  if (!loading) return [];
  const { path } = loading.target;
  // A sourced file that cannot be opened counts as project code itself.
  const run = effects
    .slice(effects.indexOf(loading))
    .find((effect) => mayTouchData(effect) && !(effect.kind === 'run' && effect.what === path));
  if (!run) return [];
  const { place, span, invocation } = run;
  const what = `what ${invocation.program} does with the settings in ${path}`;
  return [{ kind: 'unknown', cause: 'argument', what, place, span, invocation, definiteOnly: loading.definiteOnly }];
}

function opensLiveSettings(effect: Effect): effect is EffectOf<'read'> {
  if (effect.kind !== 'read' || effect.access === 'names') return false;
  const { path, roles } = effect.target;
  return roles.includes('credential') && isEnvFile(path) && isLiveStage(posix.basename(path));
}

/** Code that is not read, or an unknown program in project code, unless it is part of a build. */
function mayTouchData({ kind, definiteOnly, invocation }: Effect): boolean {
  return (kind === 'run' || (kind === 'unknown' && definiteOnly)) && !onlyBuilds(invocation);
}

/** Whether a command, or the task that it is a step of, is named as a build or a check. */
function onlyBuilds({ program, args, parent, file }: Invocation): boolean {
  const task = args.find((word, index) => !BEFORE_TASK.test(word) && !PICKS_PART.test(args[index - 1] ?? ''));
  const names = [program, task ?? (program === 'yarn' ? 'install' : '')].map((name) => posix.basename(name));
  if (names.some((name) => BUILDER.test(name) || BUILD_TASK.test(name))) return true;
  return file !== undefined && parent !== undefined && onlyBuilds(parent);
}
