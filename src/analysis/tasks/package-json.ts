import { posix } from 'node:path';
import { matchesText } from '../../core/paths/glob.ts';
import { isLiteral } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { contentsOf } from '../files/actions.ts';
import { at, entriesOf, parseJson, textAt } from '../packages/data.ts';
import { PackageFiles, withAncestors } from '../packages/files.ts';
import { memberGlobs } from '../packages/registries/npm.ts';
import { workspaceOf } from '../packages/workspace.ts';
import { environmentValue } from '../shells/environment.ts';
import { followTaskFile, nearestFile, parsed } from './files.ts';
import { givenArguments, runWithArguments, withVariables } from './steps.ts';
import { followTask } from './unseen.ts';

/** The scripts, dependencies and workspace members that `package.json` files declare. */

export const BINARIES = 'node_modules/.bin';
const MANIFEST = 'package.json';
const SECTIONS = ['dependencies', 'devDependencies', 'optionalDependencies'];

/** Follows the scripts that `select` picks from the nearest manifest, each with its pre and post step. Says whether there were any. */
export function runScripts(command: Command, select: (name: string) => boolean, args: readonly string[] = []): boolean {
  const path = nearestFile(command, [MANIFEST]);
  if (path === undefined) return false;
  let found = false;
  followTaskFile(command, path, (text, file) => {
    const scripts = new Map(entriesOf(at(parsed(file, text, parseJson), 'scripts')));
    const task = withBinaries(file.in(posix.dirname(path)));
    const follow = (name: string, extra: readonly string[]): void => {
      const line = scripts.get(name);
      if (typeof line === 'string') runWithArguments(givenArguments(task, command, extra), line, extra);
    };
    for (const name of [...scripts.keys()].filter(select)) {
      found = true;
      task.runsProjectCode(`the script ${name}`);
      followTask(command, name, () => {
        follow(`pre${name}`, []);
        follow(name, args);
        follow(`post${name}`, []);
      });
    }
  });
  return found;
}

/** Follows the scripts that a package manager runs of its own accord. A pre or post step runs even without a main one. */
export function runLifecycle(command: Command, events: readonly string[]): void {
  runScripts(command, (name) => events.includes(name) || events.includes(name.replace(/^(?:pre|post)/, '')));
}

/** The command with the programs of the project's dependencies on its `PATH`. */
export function withBinaries(command: Command): Command {
  const { fileSystem } = command;
  const folders = withAncestors(command.cwd)
    .map((folder) => posix.join(folder, BINARIES))
    .filter((folder) => fileSystem.files.isDirectory(folder) && fileSystem.target(folder).zone === 'workspace');
  if (folders.length === 0) return command;
  return withVariables(command, [['PATH', [...folders, environmentValue(command, 'PATH')].join(':')]]);
}

function manifestsAt(command: Command, folder: string): unknown[] {
  return contentsOf(command, posix.join(folder, MANIFEST)).map((text) => {
    try {
      return parseJson(text);
    } catch {
      // Following a script reports such a file; here it simply has no dependencies.
      return undefined;
    }
  });
}

/** Whether the project, or the workspace that holds it, depends on a package. */
export function declares(command: Command, name: string): boolean {
  return withAncestors(command.cwd)
    .filter((folder) => command.fileSystem.target(folder).zone === 'workspace')
    .flatMap((folder) => manifestsAt(command, folder))
    .some((manifest) => SECTIONS.some((section) => textAt(manifest, section, name) !== undefined));
}

/**
 * The command in each workspace member that a selector names. A selector that takes more than a name or a folder to
 * settle, such as `web...` or `[main]`, stands for every member.
 */
export function inMembers(command: Command, selectors: readonly string[] = []): Command[] {
  const { files } = command.fileSystem;
  const stored = new PackageFiles(files.machine);
  const project = stored.nearest(command.cwd, MANIFEST) ?? command.cwd;
  const { root, folders } = workspaceOf(project, stored, (folder) => memberGlobs(folder, stored));
  const pending = files
    .writesBelow(root)
    .flatMap(([path]) => (path.endsWith(`/${MANIFEST}`) ? posix.dirname(path) : []));
  const members = [...new Set([...folders, ...pending])].filter(
    (folder) => folder === root || files.entry(posix.join(folder, MANIFEST)),
  );
  const fits = (folder: string, selector: string): boolean => {
    const names = manifestsAt(command, folder).map((manifest) => textAt(manifest, 'name') ?? '');
    const isBelow = matchesText(`${posix.resolve(command.cwd, selector)}/*`, `${folder}/`);
    return isBelow || [folder, ...names].some((name) => matchesText(selector, name) || name.endsWith(`/${selector}`));
  };
  const isPlain = selectors.every((selector) => isLiteral(selector) && !/\.\.\.|[[{!^]/.test(selector));
  const chosen = isPlain ? members.filter((folder) => selectors.some((selector) => fits(folder, selector))) : [];
  return (chosen.length > 0 ? chosen : members).map((folder) => command.in(folder));
}
