import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { isBuildOutput, isGenerated } from '../../analysis/files/build-output.ts';
import { followLinks, inspect } from '../../machine/files.ts';
import { toNative, toPortable } from '../../machine/locations.ts';
import type { Change, Machine } from '../../model/machine.ts';
import { memoised } from '../../model/memo.ts';
import type { Checkout } from './checkout.ts';
import { modeOf, type Saving } from './saving.ts';

/** `index` and `source` are those of a git discard. */
interface Taking {
  readonly index?: boolean;
  readonly source?: string;
  /** Nothing there is lost, so only the names of committed files are noted. */
  readonly onlyCommitted?: boolean;
}

/** What git knows of a path: the change that it is or lies in. `change` is `unknown` if git could not say. */
interface Standing {
  readonly checkout?: Checkout;
  readonly change?: Change | 'unknown';
}

const MAX_PATHS = 20_000;
const IN_STORE = /[/\\]\.git(?:[/\\]|$)/;

/** Finds what git could not bring back among some paths, and saves it. */
export class Survey {
  private readonly saving: Saving;
  private readonly machine: Machine;
  private readonly workspace: string;
  /** Ends the search early enough to leave time for saving what it has found. */
  private readonly signal: AbortSignal;
  private readonly seen = new Set<string>();
  private readonly unsaved: { path: string; stats: Stats; older: string[] }[] = [];
  private readonly staged = new Map<string, { checkout: Checkout; older: string[] }>();
  private readonly changesIn = memoised((root) => {
    const changes = this.machine.repository(root)?.changes();
    return changes && new Map(changes.map((change) => [toNative(change.path), change]));
  });

  constructor(saving: Saving, machine: Machine, workspace: string, signal: AbortSignal) {
    this.signal = signal;
    this.saving = saving;
    this.machine = machine;
    this.workspace = followLinks(toNative(workspace));
  }

  /** Takes in a path of the gate's own form, and all below it. */
  async take(named: string, how: Taking = {}): Promise<void> {
    const path = join(followLinks(dirname(toNative(named))), basename(named));
    await this.saving.attempt(
      path,
      async () => {
        if (how.index) await this.noteStaged(path, how);
        if (inspect(path)) await this.visit(path, how);
      },
      this.signal,
    );
  }

  /** Small files go first, so that one huge file does not crowd out the sources beside it. */
  async save(): Promise<void> {
    const { saving } = this;
    for (const { path, stats, older } of this.unsaved.sort((a, b) => a.stats.size - b.stats.size))
      await saving.attempt(path, () => saving.keepFile(path, stats, older));
    for (const [path, { checkout, older }] of this.staged)
      await saving.attempt(path, () => saving.keepStaged(checkout, path, older));
  }

  private async visit(path: string, how: Taking): Promise<void> {
    if (this.seen.has(path)) return;
    if (this.seen.size >= MAX_PATHS) {
      this.saving.gaps.add(`it is too large to save (the limit is ${MAX_PATHS} files)`);
      return;
    }
    this.seen.add(path);
    const standing = this.standingOf(path);
    if (how.onlyCommitted ? standing.change || !standing.checkout : this.isOutput(path, standing)) return;
    const stats = await lstat(path);
    if (stats.isFile() || stats.isSymbolicLink()) await this.visitFile(path, stats, standing, how);
    if (!stats.isDirectory()) return;
    this.saving.add({ kind: 'folder', path, mode: modeOf(stats) });
    for (const child of (await readdir(path)).sort().map((name) => join(path, name)))
      await this.saving.attempt(child, () => this.visit(child, how), this.signal);
  }

  private async visitFile(path: string, stats: Stats, { checkout, change }: Standing, how: Taking): Promise<void> {
    if (!checkout || change === 'unknown') {
      this.unsaved.push({ path, stats, older: [] });
      return;
    }
    const entry = await checkout.entry(path);
    if (entry && !change) this.saving.add({ kind: 'committed', path, mode: modeOf(stats), root: checkout.root, entry });
    else this.unsaved.push({ path, stats, older: await this.olderBlobs(checkout, path, how) });
  }

  private async noteStaged(path: string, how: Taking): Promise<void> {
    const { checkout, change } = this.standingOf(path);
    if (checkout && change !== 'unknown' && change?.staged)
      this.staged.set(path, { checkout, older: await this.olderBlobs(checkout, path, how) });
  }

  private async olderBlobs(checkout: Checkout, path: string, { source = 'HEAD' }: Taking): Promise<string[]> {
    const entries = await Promise.all([undefined, 'HEAD', source].map((revision) => checkout.entry(path, revision)));
    return [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
  }

  private standingOf(path: string): Standing {
    const repository = IN_STORE.test(path) ? undefined : this.machine.repository(toPortable(dirname(path)));
    if (!repository) return {};
    const checkout = this.saving.checkoutAt(toNative(repository.root));
    const changes = this.changesIn(repository.root);
    if (!changes) return { checkout, change: 'unknown' };
    let above = path;
    while (!changes.has(above) && above.length > checkout.root.length) above = dirname(above);
    return { checkout, change: changes.get(above) };
  }

  /** Whether a build or an install would make the path again. What git tracks never counts, nor a repository. */
  private isOutput(path: string, { checkout, change }: Standing): boolean {
    const isLoose =
      !checkout || change === 'unknown' || change?.worktree === 'ignored' || change?.worktree === 'untracked';
    if (!isLoose || IN_STORE.test(path) || inspect(join(path, '.git'))) return false;
    const inWorkspace = (file: string): boolean => {
      const name = toPortable(relative(this.workspace, file));
      return !name.startsWith('../') && isBuildOutput(name);
    };
    // A new file beside tracked ones is work, even in a folder named `build`.
    if (typeof change === 'object' && change.worktree === 'untracked' && inWorkspace(dirname(toNative(change.path))))
      return false;
    return isGenerated(basename(path)) || (inWorkspace(path) && !inWorkspace(dirname(path)));
  }
}
