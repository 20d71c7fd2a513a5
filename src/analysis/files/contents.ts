import type { Role, Target } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { isWithin } from '../../core/paths/path.ts';
import { once } from '../../core/util/memo.ts';
import type { SearchQuery } from './inspector.ts';
import defer * as inspector from './inspector.ts';
import { scan } from './scan.ts';
import type { FileSystemView } from './view.ts';

/** At most this many files of a tree are inspected, from the top down. */
export const MAX_FILES = 50_000;

/** Finds the roles of files outside the workspace from their content, since no list of paths covers every tool's login file. */
export class Contents {
  private readonly fileSystem: FileSystemView;
  private readonly inspector = once(() => new inspector.Inspector(this.fileSystem));

  constructor(fileSystem: FileSystemView) {
    this.fileSystem = fileSystem;
  }

  /** Whether what lies at or below a path is judged by its content. */
  matter(real: string): boolean {
    return this.isOutside(real) && !this.inspector().isPublic(real);
  }

  /**
   * A target that stands for some files, marked if one is personal, and a target for each that holds a token. With `tree`,
   * a folder among them is taken whole.
   */
  of(whole: Target, paths: readonly string[], { tree, query }: { tree?: boolean; query?: SearchQuery }): Target[] {
    const { fileSystem } = this;
    if (whole.roles.includes('credential') || whole.roles.includes('private')) return [whole];
    const all = tree ? paths.flatMap((path) => this.filesAt(path)) : paths;
    const open = all
      .slice(0, MAX_FILES)
      .filter((path) => this.isOutside(path) && !fileSystem.isDeclaredNotSecret(path));
    if (open.length === 0) return [whole];
    const { tokens, isPersonal } = this.inspector().inspectAll(open, query);
    if (tokens[0] === whole.real) return [marked(whole, 'token')];
    const isTruncated = all.length > MAX_FILES && this.matter(whole.real);
    return [
      isPersonal || isTruncated ? marked(whole, 'personal') : whole,
      ...tokens.map((path) => marked(fileSystem.target(path), 'token')),
    ];
  }

  /** A workspace that takes in the whole home holds every tool's login too. */
  private isOutside(real: string): boolean {
    const { home, workspace, platform } = this.fileSystem;
    const zone = this.fileSystem.zone(real);
    return zone === 'outside' || (zone === 'workspace' && isWithin(home, workspace, platform));
  }

  private filesAt(path: string): string[] {
    const { files } = this.fileSystem;
    if (!this.matter(path) || files.entry(path)?.kind !== 'directory') return [path];
    const { found, isComplete } = scan(files.machine, path, LIMITS.treeEntries);
    if (!isComplete) this.fileSystem.noteTooLarge(path);
    return found.filter(({ kind }) => kind === 'file').map((file) => file.path);
  }
}

function marked(target: Target, role: Role): Target {
  return { ...target, roles: [...target.roles, role] };
}
