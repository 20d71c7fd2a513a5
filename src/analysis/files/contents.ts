import type { Role, Target } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { isWithin } from '../../core/paths/path.ts';
import { once } from '../../core/util/memo.ts';
import type { FileSystem } from './file-system.ts';
import type { Sought } from './inspector.ts';
import defer * as inspector from './inspector.ts';
import { scan } from './scan.ts';

/** Of a tree's files, this many are told apart, from the top down. The rest cannot be inspected. */
export const MOST_FILES = 50_000;

/** Gives reads outside the workspace the roles that only a file's content shows. No list holds every tool's login. */
export class Contents {
  private readonly fileSystem: FileSystem;
  private readonly inspector = once(() => new inspector.Inspector(this.fileSystem));

  constructor(fileSystem: FileSystem) {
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
  of(whole: Target, paths: readonly string[], { tree, sought }: { tree?: boolean; sought?: Sought }): Target[] {
    const { fileSystem } = this;
    if (whole.roles.includes('credential') || whole.roles.includes('private')) return [whole];
    const all = tree ? paths.flatMap((path) => this.filesAt(path)) : paths;
    const open = all
      .slice(0, MOST_FILES)
      .filter((path) => this.isOutside(path) && !fileSystem.isDeclaredNotSecret(path));
    if (open.length === 0) return [whole];
    const { tokens, isPersonal } = this.inspector().survey(open, sought);
    if (tokens[0] === whole.real) return [marked(whole, 'token')];
    const isCut = all.length > MOST_FILES && this.matter(whole.real);
    return [
      isPersonal || isCut ? marked(whole, 'personal') : whole,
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
