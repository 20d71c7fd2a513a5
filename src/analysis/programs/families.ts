import { AGENTS } from './agents/index.ts';
import { ARCHIVES } from './archives/index.ts';
import { BASICS } from './basics.ts';
import { DATABASES } from './databases/index.ts';
import { FACTS } from './facts.ts';
import { FILES } from './files/index.ts';
import { LOOKING } from './files/looking.ts';
import { FINDERS } from './find.ts';
import { GIT } from './git/index.ts';
import { HTTP_CLIENTS } from './http-clients.ts';
import { INTERPRETERS } from './interpreters/index.ts';
import { LAUNCHERS } from './launchers.ts';
import { PLACES } from './places/index.ts';
import type { Program } from './program.ts';
import { SHELLS } from './shells.ts';
import { SOCKETS } from './sockets.ts';
import { SYSTEM } from './system/index.ts';
import { FILTERS } from './text/filters.ts';
import { SEARCHERS } from './text/grep.ts';
import { TEXT } from './text/index.ts';
import { SED } from './text/sed.ts';
import { GO } from './toolchains/go.ts';
import { TOOLCHAINS } from './toolchains/index.ts';
import { PACKAGE_MANAGERS } from './toolchains/javascript/managers.ts';
import { ORCHESTRATORS } from './toolchains/javascript/orchestrators.ts';
import { PYTHON_INSTALLERS } from './toolchains/python/installers.ts';
import { PYTHON_TOOLS } from './toolchains/python/tools.ts';
import { TASK_RUNNERS } from './toolchains/task-runners.ts';
import { WINDOWS } from './windows/index.ts';
import { WRAPPERS } from './wrappers.ts';
import { XARGS } from './xargs.ts';

/**
 * Every program that the gate knows, by family. `family-names.json` is generated from this, so that a hook can load just
 * the family that it needs.
 */
export const FAMILIES: Readonly<Record<string, () => readonly Program[]>> = {
  basics: () => BASICS,
  readers: () => [...LOOKING, ...FILTERS, ...SEARCHERS, SED],
  files: () => FILES,
  text: () => TEXT,
  facts: () => FACTS,
  shells: () => SHELLS,
  wrappers: () => [...WRAPPERS, ...LAUNCHERS, ...XARGS],
  finders: () => FINDERS,
  javascript: () => [...PACKAGE_MANAGERS, ...ORCHESTRATORS],
  python: () => [...PYTHON_INSTALLERS, ...PYTHON_TOOLS],
  go: () => GO,
  'task runners': () => TASK_RUNNERS,
  toolchains: () => TOOLCHAINS,
  network: () => [...HTTP_CLIENTS, ...SOCKETS],
  system: () => SYSTEM,
  interpreters: () => INTERPRETERS,
  agents: () => AGENTS,
  archives: () => ARCHIVES,
  databases: () => DATABASES,
  places: () => PLACES,
  windows: () => WINDOWS,
  git: () => GIT,
};
