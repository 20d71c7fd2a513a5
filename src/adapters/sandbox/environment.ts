import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isLoopback } from '../../core/address.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { LIMITS } from '../../core/limits.ts';
import { expandHome } from '../../core/paths/path.ts';
import { inspect, readTextFile } from '../../platform/files.ts';
import { createMachine } from '../../platform/machine.ts';
import { type Boundary, nameIn } from './boundary.ts';
import { isWithinAny } from './paths.ts';

/** The variables with which ordinary tools work inside the sandbox. `scratch` is the run's own temp folder. */

type Variables = Record<string, string>;

/** The usual temp folders and caches are read-only, as what lies there is later used outside. */
export function toolVariables({ hosts, writable }: Boundary, site: Site, env: Environment, scratch: string): Variables {
  const isOpen = (folder: string): boolean => isWithinAny(folder, writable, site);
  const cargo = env.CARGO_HOME || join(site.home, '.cargo');
  // The sandbox has a loopback interface of its own, and only the proxy leads to this machine's.
  const direct = hosts.map(nameIn).some(isLoopback) ? '' : 'localhost,127.0.0.1,::1';
  return {
    TMPDIR: scratch,
    CLAUDE_CODE_TMPDIR: scratch,
    XDG_CACHE_HOME: join(scratch, 'cache'),
    npm_config_cache: join(scratch, 'cache', 'npm'),
    // An audit is a POST, which a registry that is open only for downloads refuses.
    npm_config_audit: 'false',
    YARN_GLOBAL_FOLDER: join(scratch, 'cache', 'yarn-berry'),
    ...(!isOpen(cargo) && { CARGO_HOME: cargoHome(cargo, join(scratch, 'cargo')) }),
    ...(!isOpen(env.GOPATH || join(site.home, 'go')) && goVariables(env, join(scratch, 'go'))),
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

/** Makes a home for Cargo's downloads that has the user's settings. */
function cargoHome(usual: string, folder: string): string {
  mkdirSync(folder);
  if (inspect(join(usual, 'config.toml'))) symlinkSync(join(usual, 'config.toml'), join(folder, 'config.toml'));
  return folder;
}

/** Without the flag, Go makes its downloads read-only, and they could not be removed when the run ends. */
function goVariables(env: Environment, folder: string): Variables {
  return { GOPATH: folder, GOMODCACHE: join(folder, 'pkg/mod'), GOFLAGS: `${env.GOFLAGS ?? ''} -modcacherw`.trim() };
}

/** `git add -A` would fail on a hidden file, and add a stand-in. So git is to ignore those, beside what the user has it ignore. */
export function gitVariables(
  masked: readonly string[],
  { roots }: Boundary,
  site: Site,
  env: Environment,
  scratch: string,
): Variables {
  const machine = createMachine(site);
  const repositories = roots.flatMap((root) => machine.repository(root) ?? []);
  const [repository] = repositories;
  if (!repository) return {};
  const own = expandHome(repository.config('core.excludesFile') ?? '~/.config/git/ignore', site.home);
  const names = repositories
    .flatMap(({ root }) => masked.map((path) => relative(root, path)))
    .filter((name) => !/^\.\.\/|\n/.test(name));
  const patterns = [...new Set(names)].map((name) => `/${name.replace(/[\\*?[ ]/g, '\\$&')}`);
  const file = join(scratch, 'gitignore');
  writeFileSync(file, [readTextFile(own, LIMITS.sourceBytes) ?? '', ...patterns, ''].join('\n'));
  const count = Number(env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: 'core.excludesFile',
    [`GIT_CONFIG_VALUE_${count}`]: file,
  };
}
