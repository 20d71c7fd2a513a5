import { posix } from 'node:path';
import { UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { contentsOf } from '../files/actions.ts';
import type { Run } from './language.ts';

const LONGEST_PACKAGE_NAME = 256;

/** Whether a file may be at a path by now: on disk, or written by the call. */
export function mayExist({ fileSystem }: Command, path: string): boolean {
  const { files } = fileSystem;
  const real = files.realPath(path);
  return files.entry(real)?.kind === 'file' || files.writesAbove(real).some(({ kind }) => kind === 'file');
}

/** Folders of scripts, whose files are no application even where one imports another. */
const SCRIPTS = /^(?:(?!(?:src|lib|app)\/)[^/]+\/)*?(?:scripts?|tools|hack|ci)\//;

/**
 * Whether an imported file is analysed along with the code that imports it. The agent's code is followed into
 * everything that it imports, since it chooses the arguments. Project code is followed only within its own folder of
 * scripts, and into files that are not the project's.
 */
export function isFollowed(run: Run, path: string): boolean {
  const { fileSystem } = run.command;
  const { real, zone } = fileSystem.target(path);
  if (fileSystem.files.provenance(real) === 'downloaded' || path === run.start.alsoFollows) return true;
  // Imports are not followed for a file analysed in isolation, or when a script's old and new text are compared.
  if (run.start.alone || run.isCompared) return false;
  if (!run.isProjectCode || fileSystem.files.writesAbove(real).some(({ kind }) => kind !== 'directory')) return true;
  if (zone !== 'workspace') return true;
  const folder = SCRIPTS.exec(fileSystem.relative(real))?.[0];
  return folder !== undefined && fileSystem.relative(run.main.path ?? '').startsWith(folder);
}

/** Reports a folder that modules are looked for in, if it came from the network or what it holds cannot be told. */
export function reportUnseenFolder(command: Command, folder: string): void {
  const { files } = command.fileSystem;
  const { real, zone } = command.fileSystem.target(folder);
  const what = `${command.program} in ${real}`;
  if (files.provenance(real) === 'downloaded') command.emit({ kind: 'run', code: 'downloaded', what });
  else if (zone === 'unresolved' || files.writesAbove(real).some(({ kind, built }) => kind === 'tree' && !built))
    command.unknown(`the modules that ${what} would find`, 'code');
}

/** Reports the import of a package that the tables do not describe. Loading one that the project declares is routine. */
export function importPackage(run: Run, name: string, manifests: readonly string[]): void {
  const { command } = run;
  if (run.isProjectCode) {
    // The name may be an alias for a folder of the project, or another package of the workspace.
    run.unread.add(UNKNOWN);
    return void run.unknown(`the module ${name}`);
  }
  const isDeclared = run.heap.at(run, `declared ${name}`, () => {
    if (name.length > LONGEST_PACKAGE_NAME) return false;
    const spelt = name.replace(/[^\w@/]/g, '\\$&').replace(/_|\\-/g, '[-_]');
    const mention = new RegExp(`(?:^|["'])${spelt}(?:["'[=<>~; ]|$)`, 'im');
    const folders = new Set([command.cwd, command.fileSystem.workspace]);
    const files = [...folders].flatMap((folder) => manifests.map((file) => posix.join(folder, file)));
    const found = files.some((file) => contentsOf(command, file).some((content) => mention.test(content)));
    if (found) command.runsProjectCode(`the package ${name}`);
    return found;
  });
  if (!isDeclared) run.unknown(`the module ${name}`);
}
