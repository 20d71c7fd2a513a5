import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { attempt, inspectTarget } from '../../platform/files.ts';
import { claudeInstaller } from './claude/installer.ts';
import { codexInstaller } from './codex/installer.ts';
import { copilotInstaller } from './copilot/installer.ts';
import { geminiInstaller } from './gemini/installer.ts';
import type { InstallContext, Installer } from './installer.ts';
import { opencodeInstaller } from './opencode/installer.ts';

export const INSTALLERS: readonly Installer[] = [
  claudeInstaller,
  codexInstaller,
  geminiInstaller,
  copilotInstaller,
  opencodeInstaller,
];

export const HOST_NAMES = INSTALLERS.map(({ host }) => host).join(', ');

/** The installer of the named host. With no name, those of the hosts that are here, or else Claude Code's. */
export function installersFor(name: string | undefined): Installer[] {
  const found = INSTALLERS.filter((installer) =>
    name === undefined ? isPresent(installer) : installer.host === name.toLowerCase(),
  );
  if (found.length > 0) return found;
  if (name === undefined) return [claudeInstaller];
  throw new Error(`"${name}" is not a supported host. The hosts are: ${HOST_NAMES}.`);
}

function isPresent(installer: Installer): boolean {
  const context = currentInstallContext();
  return Boolean(programOnPath(installer.program, context) ?? attempt(() => installer.inspect(context).wirings.length));
}

export function programOnPath(name: string, { env }: InstallContext): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const files = folders.flatMap((folder) => ['', '.exe', '.cmd'].map((ending) => join(folder, name + ending)));
  return files.find((file) => inspectTarget(file)?.isFile());
}

export function currentInstallContext(): InstallContext {
  return { home: homedir(), env: process.env, workspace: process.cwd() };
}
