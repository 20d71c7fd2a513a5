import { analyse } from '../../analysis/analyse.ts';
import type { Call } from '../../core/call.ts';
import { type Effect, sharesFiles } from '../../core/effect.ts';
import type { Environment } from '../../core/environment.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Machine } from '../../core/machine.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { maskFor } from '../../core/secrets/mask.ts';
import { once } from '../../core/util/memo.ts';
import type { KnownSecret } from './known.ts';
import { findNamed } from './named.ts';
import { findKnown } from './occurrences.ts';
import { isOutputFile, withTexts } from './output.ts';
import { type FoundSecret, SHORTEST_SECRET } from './secret.ts';
import { findShapes } from './shapes.ts';
import { credentialFiles, secretsOf, secretsOfHost } from './sources.ts';

const SHOWS_DIFFS = ['git', 'gh', 'glab'];

interface MaskOptions {
  readonly call: Call;
  readonly machine: Machine;
  readonly env: Environment;
  /** The id of the host's process. */
  readonly host?: number;
  /** Called only if the result holds something that may be a secret. */
  policy(): Policy;
}

/** A call's result with its secrets masked; `undefined` if it holds none. It throws if it runs out of time. */
export function maskResult(result: unknown, { call, machine, env, host, policy }: MaskOptions): unknown {
  const deadline = machine.now() + LIMITS.verdictMs;
  const known = once((): (KnownSecret & { file?: string })[] => [
    ...credentialFiles(call, machine).flatMap((file) => secretsOf(file, machine).map((each) => ({ ...each, file }))),
    ...secretsOfHost(env, host, machine),
  ]);
  const trustsNames = once(() => !showsOnlySource(analyse(call, machine, policy())));
  let isChanged = false;

  const masked = withTexts(result, (text) => {
    if (text.length < SHORTEST_SECRET) return text;
    const values = known().flatMap((secret) => {
      if (machine.now() > deadline) throw new Error('it takes too long');
      // A password that is the project's name would break every path.
      if (call.workspace.includes(secret.value)) return [];
      const found = findKnown(text, secret);
      return found.length > 0 && secret.file && policy().notSecret.includes(secret.file) ? [] : found;
    });
    const named = findNamed(text);
    const found = [...values, ...(named.length > 0 && trustsNames() ? named : []), ...findShapes(text)];
    isChanged ||= found.length > 0;
    return withMasks(text, found);
  });
  return isChanged ? masked : undefined;
}

/** In files, diffs and test reports, what stands beside a secret's name is mostly code that the agent goes on to edit. */
function showsOnlySource(effects: readonly Effect[]): boolean {
  const showsSettings = (effect: Effect): boolean =>
    (effect.kind === 'service' && !SHOWS_DIFFS.includes(effect.invocation.program)) ||
    effect.kind === 'secret' ||
    !sharesFiles(effect.place) ||
    (effect.kind === 'read' && effect.access === 'content' && isOutputFile(effect.target.path));
  const showsSource = (effect: Effect): boolean =>
    (effect.kind === 'read' && effect.access === 'content') ||
    (effect.kind === 'run' && effect.code === 'project') ||
    SHOWS_DIFFS.includes(effect.invocation.program);
  return effects.some(showsSource) && !effects.some(showsSettings);
}

/** Secrets that overlap get one mask, with the label of the first. */
function withMasks(text: string, found: readonly FoundSecret[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end, label } of found.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) masked += text.slice(done, start) + maskFor(label);
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
