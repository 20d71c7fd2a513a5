import { join, posix, resolve } from 'node:path';
import { MIB } from '../core/text/units.ts';
import { inspectTarget, readTextFile } from './files.ts';
import { type Git, pathspecsFor, WITH_MAGIC } from './git.ts';
import { toNative } from './locations.ts';
import type { WorkTree } from './work-tree.ts';

/** What a session knows of how things stood when it began. */
export interface Beginning {
  /** In milliseconds since 1970; `undefined` if the session's log is lost. */
  readonly time: number | undefined;
  /** What an ignore file held before the session first wrote to it, by native path. */
  ignoreFile(path: string): string | undefined;
}

interface Past extends Beginning {
  readonly commit: string | undefined;
  /** The user's own ignore file. */
  readonly excludesFile: string | undefined;
}

/** A file of rules. `folder` is where they apply, relative to the root, and `name` is set if git can track the file. */
interface Source {
  readonly path: string;
  readonly folder: string;
  readonly name?: string;
}

export function readIgnoreFile(path: string): string {
  return readTextFile(path, MIB) ?? '';
}

/** The user's own ignore file; `undefined` if the setting that names it may be newer than the session. */
export function excludesFileOf(
  home: string,
  tree: WorkTree,
  setting: string | undefined,
  { time = 0 }: Beginning,
): string | undefined {
  const configs = [
    join(tree.commonDir, 'config'),
    join(tree.gitDir, 'config.worktree'),
    ...['.gitconfig', '.config/git/config'].map((name) => join(toNative(home), name)),
  ];
  const setsAnew = (path: string): boolean =>
    (inspectTarget(path)?.ctimeMs ?? 0) > time && /excludesfile/i.test(readIgnoreFile(path));
  if (setting !== undefined && configs.some(setsAnew)) return undefined;
  return resolve(
    tree.root,
    (setting ?? '~/.config/git/ignore').replace(/^~(?=\/)/, () => toNative(home)),
  );
}

/** Whether what git ignores under a name was also ignored when the session began. Git is asked only if a rule has changed. */
export function wasIgnored(git: Git, tree: WorkTree, name: string, past: Past): boolean {
  const segments = name.split('/');
  const folders = ['', ...segments.map((_, index) => segments.slice(0, index + 1).join('/'))];
  const sources: Source[] = [
    ...(past.excludesFile === undefined ? [] : [{ path: past.excludesFile, folder: '' }]),
    { path: join(tree.commonDir, 'info', 'exclude'), folder: '' },
    ...folders.map((folder) => ({
      path: join(tree.root, folder, '.gitignore'),
      folder,
      name: posix.join(folder, '.gitignore'),
    })),
  ];
  const isUnchanged = ({ path }: Source): boolean =>
    past.ignoreFile(path) === undefined && (inspectTarget(path)?.ctimeMs ?? 0) <= (past.time ?? 0);
  if (past.excludesFile !== undefined && sources.every(isUnchanged)) return true;

  const committed = ({ name }: Source): string | undefined =>
    name && past.commit && git(tree, ['cat-file', 'blob', `${past.commit}:${name}`], { files: [] });
  const rules = sources.flatMap((source) => {
    const text = isUnchanged(source)
      ? readIgnoreFile(source.path)
      : (past.ignoreFile(source.path) ?? committed(source));
    return rulesIn(text ?? '', source.folder);
  });
  const listing = ['ls-files', '--others', '--directory', '--no-empty-directory'];
  const excluding = rules.map((rule) => `--exclude=${rule}`);
  return git(tree, [WITH_MAGIC, ...listing, ...excluding, '--', ...pathspecsFor([name])]) === '';
}

/** The rules of an ignore file in some folder, as they would be written at the root. */
function rulesIn(text: string, folder: string): string[] {
  const base = `/${folder.replace(/[*?[\\]/g, '\\$&')}/`;
  return text
    .replace(/^\uFEFF/, '')
    .split(/\r?\n/)
    .map((line) => line.replace(/(?<![\\ ]) +$/, ''))
    .filter((line) => line.trim() !== '' && !line.startsWith('#'))
    .map((line) => {
      if (folder === '') return line;
      const [negation, pattern] = line.startsWith('!') ? ['!', line.slice(1)] : ['', line];
      // A slash before the end ties a pattern to the folder of its file.
      return `${negation}${base}${/\/./.test(pattern) ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
    });
}
