import { basename, posix } from 'node:path';
import { FileSystem } from '../../analysis/files/file-system.ts';
import { addedFolders } from '../../analysis/files/workspace-folders.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import type { Machine } from '../../core/machine.ts';
import { expandHome } from '../../core/paths/path.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { followLinks } from '../../platform/files.ts';
import { foldersInSettings } from '../../platform/host-files.ts';
import { foldersAmong } from '../hosts/added-folders.ts';

interface Start {
  readonly command: readonly string[];
  readonly site: Site;
  readonly env: Environment;
  readonly policy: Policy;
  readonly machine: Machine;
}

/** The folders of the workspace as a run starts: the starting folder, its repository's worktrees, and those added. */
export function rootsOf({ command, site, env, policy, machine }: Start): string[] {
  const { worktrees } = machine;
  const start = followLinks(site.workspace);
  const checkout = worktrees?.holding(start);
  const ofGit = checkout === undefined ? [] : [checkout, ...(worktrees?.counterparts(checkout) ?? [])];
  const named = [
    ...policy.workspaces,
    ...foldersGiven(command).map((folder) => posix.resolve(site.workspace, expandHome(folder, site.home))),
    ...foldersInSettings(basename(command[0] ?? ''), site, env, worktrees?.main()),
  ];
  const fileSystem = new FileSystem(site, machine, { remote: false, notSecret: [] });
  return [...new Set([start, ...ofGit, ...addedFolders(named, fileSystem, machine)])];
}

/** The folders that an agent's command line adds, as they were typed. */
export function foldersGiven([program = '', ...args]: readonly string[]): string[] {
  return foldersAmong(basename(program), args);
}
