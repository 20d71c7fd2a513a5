import type { Changed } from '../../../core/effect.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import type { Options } from '../options.ts';
import { type Git, hasAny } from './git.ts';
import { WIDENING } from './log-flags.ts';

/** Which files a patch can show. */

/** Flags that change how a patch looks, and neither its commits nor its files. */
const FORMAT_FLAG =
  /^(?:-[puUWwbz]|--(?:patch(?:-with-\w+)?|unified|(?:no-)?color(?:-words|-moved)?|word-diff|no-ext-diff|no-renames|ignore-(?:all-space|space-change|blank-lines)|function-context|patience|histogram|minimal|(?:num|short)?stat|summary|oneline|format|pretty|date|exit-code|check|cached|staged|diff-filter))$/;
const COUNTS = ['-#', '-n', '--max-count'];
const MOST_COMMITS = 10;

/** `-U3` is read as `-U` and a count. */
function hasOnlyFormatFlags({ flags }: Options, ...others: readonly string[]): boolean {
  return flags.every(({ name }) => FORMAT_FLAG.test(name) || /^-\d$/.test(name) || others.includes(name));
}

/** Whether a patch stays within its pathspecs. */
export function keepsToPaths(options: Options): boolean {
  return options.uncertain.length + options.unlisted.length === 0 && !hasAny(options, WIDENING);
}

function ofDiff(revisions: readonly string[], uncommitted: Changed['uncommitted']): Changed | undefined {
  const [first, second, ...others] = revisions;
  if (first === undefined) return { uncommitted };
  const [from = '', dots, to] = first.split(/(\.\.\.?)/);
  if (dots === undefined && second === undefined) return { uncommitted, range: { from, to: 'HEAD' } };
  if (dots === undefined) return others.length === 0 ? { range: { from, to: second ?? '' } } : undefined;
  const range = { from: from || 'HEAD', to: to || 'HEAD', sinceFork: dots === '...' };
  return second === undefined ? { range } : undefined;
}

function ofLog([tip = 'HEAD', ...others]: readonly string[], options: Options): Changed | undefined {
  const count = Number(options.value(...COUNTS));
  // With a pathspec or a filter, `-n` counts matching commits, which need not be the latest ones.
  const isLatest = hasOnlyFormatFlags(options, ...COUNTS) && !options.has('--diff-filter') && others.length === 0;
  return isLatest && count > 0 && count <= MOST_COMMITS
    ? { commits: Array.from({ length: count }, (_, back) => `${tip}~${back}`) }
    : undefined;
}

/** The changes that a patch shows; `undefined` if that cannot be told, as after the call has itself changed the repository. */
export function changesShown(git: Git, options: Options, revisions: readonly string[]): Changed | undefined {
  const earlier = git.command.analysis.effects.soFar.filter(({ kind }) => kind === 'git' || kind === 'unknown');
  const stages = earlier.map((effect) => effect.kind === 'git' && effect.what === 'git add');
  if (!git.repository || stages.includes(false) || options.uncertain.length > 0) return undefined;
  if (!revisions.every(isLiteral) || revisions.length > MOST_COMMITS) return undefined;
  if (git.what === 'git log')
    return revisions.length === options.operands.length ? ofLog(revisions, options) : undefined;
  if (!hasOnlyFormatFlags(options)) return undefined;
  if (git.what === 'git show') return { commits: revisions.length > 0 ? revisions : ['HEAD'] };
  return git.what === 'git diff' ? ofDiff(revisions, stages.length > 0 ? 'all' : 'tracked') : undefined;
}
