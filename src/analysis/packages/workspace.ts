import { posix } from 'node:path';
import { matchesText } from '../../core/paths/glob.ts';
import { type PackageFiles, withAncestors } from './files.ts';

/** How far `**` is followed. */
const DEEPEST = 6;

interface Workspace {
  readonly root: string;
  /** The root and its members. */
  readonly folders: readonly string[];
}

/** The workspace that a project belongs to, or else the project alone. `globsOf` gives the members that a folder declares. */
export function workspaceOf(
  project: string,
  files: PackageFiles,
  globsOf: (folder: string) => readonly string[],
): Workspace {
  for (const root of withAncestors(project)) {
    const globs = globsOf(root);
    const matching = (some: readonly string[]): string[] =>
      some.flatMap((glob) => expand(root, glob.replace(/^!/, '').split('/'), files, DEEPEST));
    const excluded = new Set(matching(globs.filter((glob) => glob.startsWith('!'))));
    const members = matching(globs.filter((glob) => !glob.startsWith('!'))).filter((each) => !excluded.has(each));
    const folders = [...new Set([root, ...members])];
    if (globs.length > 0 && folders.includes(project)) return { root, folders };
  }
  return { root: project, folders: [project] };
}

function expand(folder: string, [segment, ...rest]: readonly string[], files: PackageFiles, depth: number): string[] {
  if (segment === undefined) return [folder];
  if (!/[*?[{]/.test(segment)) return expand(posix.resolve(folder, segment), rest, files, depth);
  const names = files.names(folder, 'directory').filter((name) => name !== 'node_modules' && !name.startsWith('.'));
  if (segment !== '**') {
    const choices = /^\{(.*)\}$/.exec(segment)?.[1]?.split(',') ?? [segment];
    const matches = (name: string): boolean => choices.some((choice) => matchesText(choice, name));
    return names.flatMap((name) => (matches(name) ? expand(posix.join(folder, name), rest, files, depth) : []));
  }
  const below = depth > 0 ? names : [];
  return [
    ...expand(folder, rest, files, depth),
    ...below.flatMap((name) => expand(posix.join(folder, name), [segment, ...rest], files, depth - 1)),
  ];
}
