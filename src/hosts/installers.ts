import { homedir } from 'node:os';
import { claudeInstaller } from './claude/installer.ts';
import type { Installer, Surroundings } from './installer.ts';

export const INSTALLERS: readonly Installer[] = [claudeInstaller];

export const HOST_NAMES = INSTALLERS.map(({ host }) => host).join(', ');

/** The installer of a host, or the first if none is named. */
export function installerFor(name: string | undefined): Installer {
  const installer = INSTALLERS.find(({ host }) => name === undefined || host === name.toLowerCase());
  if (!installer) throw new Error(`"${name}" is not a supported host. The hosts are: ${HOST_NAMES}.`);
  return installer;
}

export function currentSurroundings(): Surroundings {
  return { home: homedir(), env: process.env, workspace: process.cwd() };
}
