import type { Machine, Repository } from '../../core/machine.ts';
import { isWithin, type Platform } from '../../core/paths/path.ts';

/** A worktree that the call makes. */
export interface NewWorktree {
  readonly root: string;
  /** The checkout that it is made from. */
  readonly source: Repository;
  readonly branch: string | undefined;
  /** How a path of the source is checked out: as it is there, with a content that is not on disk, or not at all. */
  checksOut(path: string): 'same' | 'other' | 'absent';
  /** The paths of the source that its revision has otherwise than `HEAD`. */
  differing(): readonly string[];
  /** Is told of a file that the call relies on, and whose content is not on disk. */
  noteUnseen(path: string): void;
}

/** The worktrees that the call has made so far, so that the rest of it finds their files. */
export class NewWorktrees {
  readonly all: NewWorktree[] = [];
  private readonly platform: Platform;

  constructor(platform: Platform) {
    this.platform = platform;
  }

  holding(path: string): NewWorktree | undefined {
    return this.all.findLast(({ root }) => isWithin(path, root, this.platform));
  }

  /** The path in the source that a path in a new worktree is checked out from. */
  originalOf(path: string): string | undefined {
    const made = this.holding(path);
    return made && originalIn(made, path);
  }

  /** The machine with their files. A worktree's own folder stays missing, as the step that makes it may fail. */
  overlay(machine: Machine): Machine {
    const entry: Machine['entry'] = (path) => {
      const made = this.holding(path);
      if (!made || path.length === made.root.length) return machine.entry(path);
      const original = originalIn(made, path);
      const state = made.checksOut(original);
      if (state === 'absent') return undefined;
      const found = machine.entry(original);
      // Another revision may have a link here, or none.
      if (state === 'other' && found?.kind !== 'file') made.noteUnseen(path);
      return found ?? (state === 'other' ? { kind: 'file', size: 1 } : undefined);
    };
    return {
      ...machine,
      entry,
      children: (folder) => {
        const original = this.originalOf(folder);
        if (original === undefined) return machine.children(folder);
        return machine.children(original)?.filter(({ name }) => entry(`${folder}/${name}`));
      },
      readText: (path, encoding) => {
        const made = this.holding(path);
        if (!made) return machine.readText(path, encoding);
        const original = originalIn(made, path);
        const state = made.checksOut(original);
        if (state !== 'other') return state === 'same' ? machine.readText(original, encoding) : undefined;
        // The version on disk is the best guess at it.
        made.noteUnseen(path);
        return machine.readText(original, encoding) ?? '';
      },
      isCompiled: (path) => machine.isCompiled(this.originalOf(path) ?? path),
      repository: (path) => {
        const made = this.holding(path);
        return made ? repositoryOf(made) : machine.repository(path);
      },
    };
  }
}

function originalIn({ root, source }: NewWorktree, path: string): string {
  return source.root + path.slice(root.length);
}

function repositoryOf(made: NewWorktree): Repository {
  const { root, source, branch } = made;
  return {
    ...source,
    root,
    branch: () => branch,
    changes: () => [],
    filtered: () => [],
    untracked: () => [],
    wasIgnored: (path) => source.wasIgnored(originalIn(made, path)),
    differences: (...range) =>
      source.differences(...range)?.map((each) => ({ ...each, path: root + each.path.slice(source.root.length) })),
    changedSinceStart(suspects) {
      const changed = source.changedSinceStart(suspects.map((path) => originalIn(made, path)));
      return changed && [...changed, ...made.differing()].map((path) => root + path.slice(source.root.length));
    },
    textAtStart: (path) => source.textAtStart(originalIn(made, path)),
    isPristine: (path) =>
      made.checksOut(originalIn(made, path)) === 'same' && source.isPristine(originalIn(made, path)),
  };
}
