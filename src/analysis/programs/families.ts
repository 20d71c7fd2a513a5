import defer * as agents from './agents/index.ts';
import defer * as archives from './archives/index.ts';
import { BASICS } from './basics.ts';
import defer * as files from './files/index.ts';
import defer * as finders from './find.ts';
import defer * as git from './git/index.ts';
import defer * as httpClients from './http-clients.ts';
import defer * as interpreters from './interpreters/index.ts';
import defer * as launchers from './launchers.ts';
import defer * as places from './places/index.ts';
import type { Program } from './program.ts';
import defer * as shells from './shells.ts';
import defer * as sockets from './sockets.ts';
import defer * as system from './system/index.ts';
import defer * as text from './text/index.ts';
import { SED } from './text/sed.ts';
import defer * as windows from './windows/index.ts';
import defer * as wrappers from './wrappers.ts';
import defer * as xargs from './xargs.ts';

/**
 * Every program that the gate knows, by family. `family-names.json` is generated from this, so that a hook can load just
 * the family that it needs.
 */
export const FAMILIES: Readonly<Record<string, () => readonly Program[]>> = {
  basics: () => BASICS,
  sed: () => [SED],
  files: () => files.FILES,
  text: () => text.TEXT,
  shells: () => shells.SHELLS,
  wrappers: () => [...wrappers.WRAPPERS, ...launchers.LAUNCHERS, ...xargs.XARGS],
  finders: () => finders.FINDERS,
  network: () => [...httpClients.HTTP_CLIENTS, ...sockets.SOCKETS],
  system: () => system.SYSTEM,
  interpreters: () => interpreters.INTERPRETERS,
  agents: () => agents.AGENTS,
  archives: () => archives.ARCHIVES,
  places: () => places.PLACES,
  windows: () => windows.WINDOWS,
  git: () => git.GIT,
};
