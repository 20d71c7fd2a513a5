import { basename, dirname, join } from 'node:path';
import type { Change } from '../../../core/machine.ts';
import { memoised, once } from '../../../core/util/memo.ts';
import { readChanges } from '../../../platform/changes.ts';
import { inspect } from '../../../platform/files.ts';
import { entriesOf, type Git } from '../../../platform/git.ts';
import { toNative } from '../../../platform/locations.ts';
import type { GitClient } from './git-client.ts';
import { asText } from './names.ts';

/** What is committed only to keep an output folder in place. */
const PLACEHOLDER = /^\.|^readme/i;

/** How the paths that a `GitClient` is limited to differ from `HEAD`. Git is asked on first use, and only about those. */
export class GitStatus {
  readonly repo: GitClient;
  /** By path, read as text; `undefined` if git could not say. */
  readonly changes: () => ReadonlyMap<string, Change> | undefined;
  /** Whether git tracks more than placeholders below a folder, or cannot say. */
  readonly holdsSources: (folder: string) => boolean;

  constructor(git: Git, repo: GitClient) {
    this.repo = repo;
    this.holdsSources = memoised((folder) => {
      const names = repo.tree && git(repo.tree, ['ls-files', '-z', '--', repo.nameOf(folder) || '.']);
      return names === undefined || entriesOf(names).some((name) => !PLACEHOLDER.test(basename(name)));
    });
    this.changes = once(() => {
      const changes = repo.tree && readChanges(git, repo.tree, repo.pathspecs);
      return changes && new Map(changes.map((change) => [toNative(change.path), change]));
    });
  }

  /** The change that a path is, or lies in. */
  changeAt(path: string): Change | 'unknown' | undefined {
    const changes = this.changes();
    if (!changes) return 'unknown';
    let above = asText(path);
    while (!changes.has(above) && above.length > this.repo.root.length) above = dirname(above);
    return changes.get(above);
  }

  /** Whether a file was written after the index, and so after the last commit or checkout. This starts no git. */
  isNewerThanIndex(modifiedMs: number): boolean {
    const index = this.repo.tree && inspect(join(this.repo.tree.gitDir, 'index'));
    return index !== undefined && modifiedMs > index.mtimeMs;
  }
}
