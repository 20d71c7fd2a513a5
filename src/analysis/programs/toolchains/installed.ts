import { posix } from 'node:path';
import { isLoopback } from '../../../core/address.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { withAncestors } from '../../packages/files.ts';
import { hostOf } from '../../servers/requests.ts';
import { declaresNodePackage, declaresPythonPackage } from './declared.ts';

/** The programs that a project's dependencies bring, and the registries that they come from. */

const REGISTRIES = /^(?:registry\.(?:npmjs\.org|yarnpkg\.com)|pypi\.org|rubygems\.org)$/;

/** Reports a server other than a public registry or this machine: a name may stand for any code there. */
export function noteRegistries(command: Command, urls: readonly string[]): void {
  for (const url of urls)
    if (!REGISTRIES.test(hostOf(url)) && !isLoopback(hostOf(url))) command.unknown(`what comes from ${url}`);
}

/** The path of a program in a folder such as `node_modules/.bin`, here or above, if it is the workspace's own. */
export function installedPath(command: Command, folder: string, name: string): string | undefined {
  if (name.includes('/') || !isLiteral(name) || name === '') return undefined;
  const { fileSystem } = command;
  return withAncestors(command.cwd)
    .map((each) => posix.join(each, folder, name))
    .find((path) => fileSystem.files.entry(path) && fileSystem.target(path).zone === 'workspace');
}

/** Runs a program that is looked for among the dependencies first, and then on the `PATH`. */
export function runPreferring(command: Command, folder: string, argv: readonly string[]): string {
  const [name, ...args] = argv;
  if (name === undefined) return '';
  return command.run([installedPath(command, folder, name) ?? awaitedPath(command, folder, name) ?? name, ...args]);
}

/** Where the program of a declared dependency will be. One that is installed and has brought none leaves the name to the `PATH`. */
function awaitedPath(command: Command, folder: string, name: string): string | undefined {
  if (!/^\w[\w.-]*$/.test(name) || !command.fileSystem.inspectable) return undefined;
  const isAwaited = folder.startsWith('node_modules')
    ? !installedPath(command, 'node_modules', name) && declaresNodePackage(command, name)
    : folder.startsWith('.venv') && !installedPath(command, folder, 'python') && declaresPythonPackage(command, name);
  return isAwaited ? `${folder}/${name}` : undefined;
}
