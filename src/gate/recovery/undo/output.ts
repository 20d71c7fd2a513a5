import type { Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isBuildOutput, isGenerated, isSurelyGenerated } from '../../../analysis/files/build-output.ts';
import { holdsMisplacedWork } from '../../../analysis/files/misplaced-work.ts';
import type { Machine } from '../../../core/machine.ts';
import { MIB } from '../../../core/text/units.ts';
import { PLATFORM, toNative, toPortable } from '../../../platform/locations.ts';
import type { Impact } from './impact.ts';
import type { GitStatus } from './status.ts';

/** Which files need no save because a build, an install or a run makes them again. */

/** These hold no work even in a repository that has forgotten to ignore them. */
const CACHE = /^(?:node_modules|__pycache__|\.venv|\.\w+_cache|\.DS_Store)$/;
const LOG = /\.(?:log(?:\.\d+)?|pid)$|(?:^|\/)(?:nohup\.out$|logs?\/.*\.(?:txt|out|err|jsonl?)$)/;
/** A deleted log is kept up to this size. */
const LOG_BYTES = MIB;

interface Found {
  readonly path: string;
  readonly stats: Stats;
  /** Whether the call names this very path, rather than a folder above it. */
  readonly isNamed: boolean;
  readonly status: GitStatus | undefined;
}

type OutputKind = 'build' | 'log' | undefined;

export function outputKind(found: Found, how: Impact, machine: Machine): OutputKind {
  const kind = apparentKind(found, how, machine);
  return kind && holdsMisplacedWork(toPortable(found.path), machine, PLATFORM) ? undefined : kind;
}

function apparentKind(found: Found, how: Impact, machine: Machine): OutputKind {
  const { path, stats, isNamed, status } = found;
  const isBuilt = how.isBuilt === true && isNamed;
  const isProgram = how.replaced !== undefined && stats.isFile() && machine.isCompiled(toPortable(path));
  if (isBuilt && isProgram) return 'build';
  if (!status) return isGenerated(basename(path)) || (isBuilt && isBuildOutput(basename(path))) ? 'build' : undefined;
  const mayBeLog = stats.isFile() && (how.replaced !== undefined || stats.size > LOG_BYTES);
  return ignoredOutput(path, status, machine, { isMade: isBuilt || isProgram, mayBeLog });
}

/** In a repository, a name alone is not enough: git must ignore the path too. Git is asked only if the name fits. */
function ignoredOutput(
  path: string,
  status: GitStatus,
  machine: Machine,
  hints: { isMade: boolean; mayBeLog: boolean },
): OutputKind {
  const name = status.repo.nameOf(path);
  const isLog = hints.mayBeLog && LOG.test(name);
  const isMade = hints.isMade || name.split('/').some(isGenerated);
  if (!isMade && !isLog && !isBuildOutput(name)) return undefined;
  const change = status.changeAt(path);
  if (change === 'unknown' || change?.worktree === 'untracked') return CACHE.test(basename(path)) ? 'build' : undefined;
  if (change?.worktree !== 'ignored') return undefined;
  const repository = machine.repository(toPortable(status.repo.root));
  if (!isSurelyGenerated(name) && !repository?.wasIgnored(change.path)) return undefined;
  if (isMade || isOutputFolder(toNative(change.path), status)) return 'build';
  return isLog ? 'log' : undefined;
}

/** A folder named `build` proves nothing if git ignores it only as part of another, or tracks sources in it. */
function isOutputFolder(ignored: string, status: GitStatus): boolean {
  if (!isBuildOutput(status.repo.nameOf(ignored))) return false;
  return isBuildOutput(basename(ignored)) || !status.holdsSources(dirname(ignored));
}
