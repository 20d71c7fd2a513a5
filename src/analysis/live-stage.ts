import { posix } from 'node:path';
import type { Effect, EffectOf, Invocation } from '../model/effect.ts';
import { isEnvFile } from './secrets.ts';

const LIVE_STAGE = /(?:^|[^a-z])(?:prod|production|staging)(?![a-z])/i;
const TOUCHES_NO_DATA = /^(?:build|compile|install|ci|lint|typecheck)(?::|$)|^(?:tsc|eslint|prettier|webpack)$/;

/** Whether a name is that of a stage with real users or real data. */
export function isLiveStage(name: string): boolean {
  return LIVE_STAGE.test(name);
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
    .find((effect) => effect.kind === 'run' && effect.what !== path && !onlyBuilds(effect.invocation));
  if (!run) return [];
  const { place, span, invocation } = run;
  const what = `what ${invocation.program} does with the settings in ${path}`;
  return [{ kind: 'unknown', cause: 'argument', what, place, span, invocation, committed: loading.committed }];
}

function opensLiveSettings(effect: Effect): effect is EffectOf<'read'> {
  if (effect.kind !== 'read' || effect.access === 'names') return false;
  const { path, roles } = effect.target;
  return roles.includes('credential') && isEnvFile(path) && isLiveStage(posix.basename(path));
}

/** Whether a command, or the task that it is a step of, is named as a build or a check. */
function onlyBuilds({ program, args, parent, file }: Invocation): boolean {
  const verb = args.find((word) => word !== 'run' && !word.startsWith('-')) ?? '';
  if (TOUCHES_NO_DATA.test(program) || TOUCHES_NO_DATA.test(verb)) return true;
  return file !== undefined && parent !== undefined && onlyBuilds(parent);
}
