import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isLoopback } from '../../core/address.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { LIMITS } from '../../core/limits.ts';
import { expandHome } from '../../core/paths/path.ts';
import { readTextFile } from '../../platform/files.ts';
import { createMachine } from '../../platform/machine.ts';
import { type Boundary, nameIn } from './boundary.ts';

/** The variables with which ordinary tools work inside the sandbox. `scratch` is the run's own temp folder. */

type Variables = Record<string, string>;

/** The usual temp folders and caches are read-only, as what lies there is later used outside. */
export function toolVariables({ hosts }: Boundary, scratch: string): Variables {
  // The sandbox has a loopback interface of its own, and only the proxy leads to this machine's.
  const direct = hosts.map(nameIn).some(isLoopback) ? '' : 'localhost,127.0.0.1,::1';
  return {
    TMPDIR: scratch,
    CLAUDE_CODE_TMPDIR: scratch,
    XDG_CACHE_HOME: join(scratch, 'cache'),
    npm_config_cache: join(scratch, 'cache', 'npm'),
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

/** `git add -A` would fail on a hidden file, and add a stand-in. So git is to ignore those, beside what the user has it ignore. */
export function gitVariables(masked: readonly string[], site: Site, env: Environment, scratch: string): Variables {
  const repository = createMachine(site).repository(site.workspace);
  if (!repository) return {};
  const own = expandHome(repository.config('core.excludesFile') ?? '~/.config/git/ignore', site.home);
  const names = masked.map((path) => relative(repository.root, path)).filter((name) => !/^\.\.\/|\n/.test(name));
  const patterns = names.map((name) => `/${name.replace(/[\\*?[ ]/g, '\\$&')}`);
  const file = join(scratch, 'gitignore');
  writeFileSync(file, [readTextFile(own, LIMITS.sourceBytes) ?? '', ...patterns, ''].join('\n'));
  const count = Number(env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: 'core.excludesFile',
    [`GIT_CONFIG_VALUE_${count}`]: file,
  };
}
