import { posix } from 'node:path';
import type { Invocation } from '../../../core/effect.ts';
import { at, entriesOf, textsOf, valuesOf } from '../data.ts';
import type { PackageFiles } from '../files.ts';
import { askedBy, type PackageRequest, type RegistryReader } from '../request.ts';
import { workspaceOf } from '../workspace.ts';
import { NPM_LOCKS } from './npm-locks.ts';
import { npmDependency, npmSpec } from './npm-spec.ts';

const MANIFEST = 'package.json';
const PNPM_WORKSPACE = 'pnpm-workspace.yaml';
const DENO_CONFIGS = ['deno.json', 'deno.jsonc'];

/** Each installer uses the first of these lockfiles that exists. A lockfile that it ignores pins nothing. */
const LOCKS_BY_PROGRAM: ReadonlyMap<string, readonly string[]> = new Map([
  ['npm', ['npm-shrinkwrap.json', 'package-lock.json', 'yarn.lock']],
  ['pnpm', ['pnpm-lock.yaml']],
  ['yarn', ['yarn.lock']],
  ['deno', ['deno.lock']],
  ['bun', ['bun.lock', 'bun.lockb', 'package-lock.json', 'yarn.lock', 'pnpm-lock.yaml']],
]);

/** Peer dependencies come first, so that the project's own, narrower range overwrites theirs. */
const SECTIONS = ['peerDependencies', 'devDependencies', 'dependencies', 'optionalDependencies'];

export const NPM: RegistryReader = {
  spec: npmSpec,

  project({ folder, invocation }, files) {
    const configs = invocation.program === 'deno' ? DENO_CONFIGS : [];
    const locks = LOCKS_BY_PROGRAM.get(invocation.program) ?? [...NPM_LOCKS.keys()];
    const project = files.nearest(folder, MANIFEST, PNPM_WORKSPACE, ...configs, ...locks) ?? folder;
    const { root, folders } = workspaceOf(project, files, (each) => memberGlobs(each, files));
    const [settings, manifest] = [posix.join(root, PNPM_WORKSPACE), posix.join(root, MANIFEST)];
    const declared = [
      ...folders.flatMap((each) => dependencies(posix.join(each, MANIFEST), files)),
      ...configs.flatMap((name) => denoImports(posix.join(project, name), files)),
      ...askedBy(manifest, sharedVersions(files.json(manifest))),
      ...askedBy(settings, sharedVersions(files.yaml(settings))),
    ];
    const name = locks.find((each) => files.exists(posix.join(root, each))) ?? '';
    const file = posix.join(root, name);
    return {
      declared: afterUpdate(declared, invocation),
      lock: { file, pins: NPM_LOCKS.get(name)?.(file, files) ?? [] },
    };
  },
};

/**
 * The requests as an `update` changes them. Some updates ignore the declared range and take the newest version, and
 * Bun's also adds a named package that is missing.
 */
function afterUpdate(declared: readonly PackageRequest[], { program, args }: Invocation): readonly PackageRequest[] {
  const start = args.findIndex((word) => /^(?:up|update|upgrade)$/.test(word));
  if (start < 0) return declared;
  const named = args.slice(start + 1).filter((word) => !word.startsWith('-'));
  const isDeclared = (word: string): boolean => declared.some(({ name }) => name === word);
  const added = program === 'bun' ? named.filter((word) => !isDeclared(word)).flatMap(npmSpec) : [];
  const toNewest = args.includes('--latest') || args.includes('-L') || (program === 'yarn' && args[start] === 'up');
  // A word that names no package may be a pattern, or the value of a flag.
  const movesAll = named.length === 0 || !named.every((word) => isDeclared(word) || /.@/.test(word));
  const moves = (name: string): boolean => toNewest && (movesAll || named.includes(name));
  return [
    ...declared.map(({ kind, name, file, ...wanted }) => ({ kind, name, file, ...(moves(name) ? {} : wanted) })),
    ...added,
  ];
}

export function memberGlobs(folder: string, files: PackageFiles): string[] {
  const workspaces = at(files.json(posix.join(folder, MANIFEST)), 'workspaces');
  const pnpm = at(files.yaml(posix.join(folder, PNPM_WORKSPACE)), 'packages');
  return [...textsOf(at(workspaces, 'packages') ?? workspaces), ...textsOf(pnpm)];
}

function dependencies(path: string, files: PackageFiles): PackageRequest[] {
  const manifest = files.json(path);
  const targets = new Map(SECTIONS.flatMap((section) => entriesOf(at(manifest, section))));
  return askedBy(
    path,
    [...targets].flatMap(([name, target]) => npmDependency(name, String(target))),
  );
}

function denoImports(path: string, files: PackageFiles): PackageRequest[] {
  const specs = textsOf(at(files.json(path), 'imports')).flatMap(
    (target) => /^npm:\/?((?:@[^/]+\/)?[^/]+)/.exec(target)?.[1] ?? [],
  );
  return askedBy(path, specs.flatMap(npmSpec));
}

/** Overrides and catalogs, which set versions for the whole workspace. */
function sharedVersions(settings: unknown): PackageRequest[] {
  const holders = [settings, at(settings, 'pnpm'), at(settings, 'workspaces')];
  const tables = holders.flatMap((holder) => [
    ...['overrides', 'resolutions', 'catalog'].map((key) => at(holder, key)),
    ...valuesOf(at(holder, 'catalogs')),
  ]);
  return tables.flatMap((table) => overrides(table, ''));
}

/** A key may be a path to the package (`a/b`, `a>b@1`); npm nests instead, with `.` for the parent itself. */
function overrides(table: unknown, parent: string): PackageRequest[] {
  return entriesOf(table).flatMap(([key, target]) => {
    const name = key === '.' ? parent : (/((?:@[^/@>]+\/)?[^/@>]+)(?:@[^/]*)?$/.exec(key)?.[1] ?? key);
    if (typeof target !== 'string') return overrides(target, name);
    return target === '-' ? [] : npmDependency(name, target);
  });
}
