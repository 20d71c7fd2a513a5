import { AGENTS } from './agents/index.ts';
import { ARCHIVES } from './archives/index.ts';
import { BASICS } from './basics.ts';
import { CLOUD } from './cloud/index.ts';
import { DATABASES } from './databases/index.ts';
import { FACTS } from './facts.ts';
import { FILES } from './files/index.ts';
import { FINDERS } from './find.ts';
import { FORGES } from './forges/index.ts';
import { GIT } from './git/index.ts';
import { HTTP_CLIENTS } from './http-clients.ts';
import { INTERPRETERS } from './interpreters/index.ts';
import { LAUNCHERS } from './launchers.ts';
import { PLACES } from './places/index.ts';
import type { Program } from './program.ts';
import { SHELLS } from './shells.ts';
import { SOCKETS } from './sockets.ts';
import { SYSTEM } from './system/index.ts';
import { TEXT } from './text/index.ts';
import { TOOLCHAINS } from './toolchains/index.ts';
import { VERSION_CONTROL } from './version-control.ts';
import { WINDOWS } from './windows/index.ts';
import { WRAPPERS } from './wrappers.ts';
import { XARGS } from './xargs.ts';

/**
 * Every program that the gate knows, by family. A family is loaded when it is first searched: the one that bears the
 * program's name, if any, and then the others in this order, so common ones come first.
 */
export const FAMILIES: Readonly<Record<string, () => readonly Program[]>> = {
  basics: () => BASICS,
  files: () => FILES,
  text: () => TEXT,
  facts: () => FACTS,
  shells: () => SHELLS,
  wrappers: () => [...WRAPPERS, ...LAUNCHERS, ...XARGS],
  finders: () => FINDERS,
  toolchains: () => TOOLCHAINS,
  forges: () => FORGES,
  network: () => [...HTTP_CLIENTS, ...SOCKETS],
  system: () => SYSTEM,
  interpreters: () => INTERPRETERS,
  agents: () => AGENTS,
  archives: () => ARCHIVES,
  cloud: () => CLOUD,
  databases: () => DATABASES,
  places: () => PLACES,
  windows: () => WINDOWS,
  git: () => GIT,
  'version control': () => VERSION_CONTROL,
};
