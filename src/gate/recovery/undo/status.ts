import { basename, dirname, join } from 'node:path';
import type { Change } from '../../../core/machine.ts';
import { memoised, once } from '../../../core/util/memo.ts';
import { readChanges } from '../../../platform/changes.ts';
import { inspect } from '../../../platform/files.ts';
import { entriesOf, type Git } from '../../../platform/git.ts';
import { toNative } from '../../../platform/locations.ts';
import type { Checkout } from './checkout.ts';
import { asText } from './names.ts';

/** What is committed only to keep an output folder in place. */
const PLACEHOLDER = /^\.|^readme/i;

/** How the paths in a checkout's scope differ from `HEAD`. Git is asked on first use, and only about those. */
export class Status {
  readonly checkout: Checkout;
  /** By path, read as text; `undefined` if git could not say. */
  readonly changes: () => ReadonlyMap<string, Change> | undefined;
  /** Whether git tracks more than placeholders below a folder, or cannot say. */
  readonly holdsSources: (folder: string) => boolean;

  constructor(git: Git, checkout: Checkout) {
    this.checkout = checkout;
    this.holdsSources = memoised((folder) => {
      const names = checkout.tree && git(checkout.tree, ['ls-files', '-z', '--', checkout.nameOf(folder) || '.']);
      return names === undefined || entriesOf(names).some((name) => !PLACEHOLDER.test(basename(name)));
    });
    this.changes = once(() => {
      const changes = checkout.tree && readChanges(git, checkout.tree, checkout.scope);
      return changes && new Map(changes.map((change) => [toNative(change.path), change]));
    });
  }

  /** The change that a path is, or lies in. */
  changeAt(path: string): Change | 'unknown' | undefined {
    const changes = this.changes();
    if (!changes) return 'unknown';
    let above = asText(path);
    while (!changes.has(above) && above.length > this.checkout.root.length) above = dirname(above);
    return changes.get(above);
  }

  /** Whether a file was written after the index, and so after the last commit or checkout. This starts no git. */
  isNewerThanIndex(modifiedMs: number): boolean {
    const index = this.checkout.tree && inspect(join(this.checkout.tree.gitDir, 'index'));
    return index !== undefined && modifiedMs > index.mtimeMs;
  }
}
