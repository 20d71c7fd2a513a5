import { posix } from 'node:path';
import { splitWords } from '../../../../core/text/words.ts';
import type { Command } from '../../../engine/command.ts';
import { BINARIES, declares } from '../../../tasks/package-json.ts';
import { entryPoint } from '../declared.ts';
import { installedPath, runPreferring } from '../installed.ts';

/** Running a package by name, as npx and its like do. */

/** Packages whose program goes by a name that theirs does not give away. */
const PROGRAMS: ReadonlyMap<string, string> = new Map([
  ['typescript', 'tsc'],
  ['@playwright/test', 'playwright'],
  ['@angular/cli', 'ng'],
  ['@nestjs/cli', 'nest'],
  ['@changesets/cli', 'changeset'],
  ['@anthropic-ai/claude-code', 'claude'],
  ['firebase-tools', 'firebase'],
  ['aws-cdk', 'cdk'],
  ['npm-run-all2', 'npm-run-all'],
]);

/** Tools that a project which uses them has among its dependencies. */
const WELL_KNOWN = new Set(
  splitWords(`tsc typescript vue-tsc svelte-check tsx ts-node eslint prettier biome @biomejs/biome oxlint stylelint knip
  markdownlint markdownlint-cli markdownlint-cli2 cspell commitlint lint-staged vitest jest mocha ava c8 nyc playwright
  @playwright/test cypress vite next nuxt nuxi astro webpack rollup esbuild tsup parcel tailwindcss postcss storybook
  turbo nx lerna rimraf cross-env concurrently npm-run-all prisma drizzle-kit typedoc changeset`),
);

function nameOf(spec: string): string {
  return spec.replace(/(?<=.)@.*/s, '');
}

function programOf(spec: string): string {
  const name = nameOf(spec.replace(/^npm:/, ''));
  return PROGRAMS.get(name) ?? posix.basename(name.replace(/^@([^/]+)\/cli$/, '$1')).replace(/-cli$/, '');
}

function isAssumed({ fileSystem, cwd }: Command, spec: string): boolean {
  return !fileSystem.inspectable && WELL_KNOWN.has(spec) && fileSystem.target(cwd).zone === 'workspace';
}

export function restore(command: Command): void {
  command.emit({ kind: 'restore', ecosystem: 'npm', folder: command.cwd });
}

interface Running {
  /** The packages that bring the program, if they are named apart from it. */
  readonly packages?: readonly string[];
  /** `always` passes over the project's copy; `never` fails without one. */
  readonly fetches?: 'always' | 'never' | undefined;
}

/** Reports the fetching of a package, unless the project has it. Says whether it has. */
export function obtain(command: Command, spec: string, { fetches }: Running): boolean {
  const isPlain = fetches !== 'always' && spec === nameOf(spec);
  const isInstalled = installedPath(command, BINARIES, spec) !== undefined;
  if (isPlain && (isAssumed(command, spec) || isInstalled)) return true;
  const brings = [spec, ...[...PROGRAMS].flatMap(([name, program]) => (program === spec ? name : []))];
  if (isPlain && brings.some((name) => declares(command, name))) {
    restore(command);
    return true;
  }
  if (fetches !== 'never') command.emit({ kind: 'install', ecosystem: 'npm', spec, scope: 'once' });
  return false;
}

export function runPackage(command: Command, argv: readonly string[], running: Running = {}): string {
  const [spec, ...args] = argv;
  const { packages = [] } = running;
  for (const each of packages) obtain(command, each, running);
  if (spec === undefined) {
    command.unknown('an interactive shell', 'typing');
    return '';
  }
  if (packages.length > 0 || /^[./]/.test(spec)) return runPreferring(command, BINARIES, argv);
  if (running.fetches !== 'always' && entryPoint(command, spec)) return command.run([spec, ...args]);
  if (!obtain(command, spec, running) || isAssumed(command, spec)) return command.run([programOf(spec), ...args]);
  const name = programOf(spec);
  const path = installedPath(command, BINARIES, spec) ?? installedPath(command, BINARIES, name);
  return command.run([path ?? `${BINARIES}/${name}`, ...args]);
}
