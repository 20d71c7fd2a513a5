import { LIMITS } from '../../../core/limits.ts';
import { asText, at, entriesOf, textAt, valuesOf } from '../data.ts';
import type { PackageFiles } from '../files.ts';
import type { PackageRequest } from '../request.ts';
import { npmDependency, npmSource, npmSpec } from './npm-spec.ts';

type LockReader = (path: string, files: PackageFiles) => PackageRequest[];

/**
 * The package that a lockfile entry installs. The installer fetches the `resolved` URL, whatever name and version the
 * entry states.
 */
function pinned(name: string, version: string | undefined, resolved = ''): PackageRequest[] {
  const isAsStated = resolved.endsWith(`/${name}/-/${name.slice(name.indexOf('/') + 1)}-${version}.tgz`);
  if (isAsStated)
    return [
      { kind: 'npm', name, version },
      { kind: 'url', name: resolved },
    ];
  return [...(version ? npmDependency(name, version) : []), ...(resolved.includes(':') ? npmSource(resolved) : [])];
}

const MODULES = 'node_modules/';

/**
 * Version 1 of the format is nested, and later versions list paths. The loop is kept simple because it runs thousands
 * of times before V8 has optimised it.
 */
const packageLock: LockReader = (path, files) => {
  const lock = files.json(path);
  const packages: Record<string, unknown> = Object(at(lock, 'packages'));
  const pins: PackageRequest[] = [];
  for (const folder of Object.keys(packages)) {
    const start = folder.lastIndexOf(MODULES);
    if (start >= 0) pins.push(...lockEntry(folder.slice(start + MODULES.length), packages[folder]));
  }
  return pins.length > 0 ? pins : nested(lock);
};

function nested(parent: unknown): PackageRequest[] {
  return entriesOf(at(parent, 'dependencies')).flatMap(([name, entry]) => [
    ...lockEntry(name, entry),
    ...nested(entry),
  ]);
}

function lockEntry(folder: string, entry: unknown): PackageRequest[] {
  const { name, version, resolved }: Record<string, unknown> = Object(entry);
  return pinned(asText(name) ?? folder, asText(version), asText(resolved));
}

/** The first entries of a lockfile, up to the limit. If there are more, that is recorded as a problem. */
function limited<Entry>(entries: Iterable<Entry>, path: string, files: PackageFiles): Entry[] {
  const kept: Entry[] = [];
  for (const entry of entries) {
    if (kept.length === LIMITS.lockEntries) {
      files.problems.add(`${path} has more than the limit of ${LIMITS.lockEntries} entries`);
      break;
    }
    kept.push(entry);
  }
  return kept;
}

/** Only the keys matter, and a YAML parser would take seconds over a large file: `name@1.0.0`, or earlier `/name/1.0.0`. */
const pnpmLock: LockReader = (path, files) => {
  // Other sections name a version in order to override it.
  const sections = limited(files.text(path).split(/^(?=\w)/m, LIMITS.lockEntries + 1), path, files);
  const text = sections.filter((section) => section.startsWith('packages:')).join('');
  if (!text && files.text(path).includes('integrity')) files.problems.add(`${path} is not laid out as pnpm writes it`);
  const keys = text.matchAll(
    /^(?=.*:(?: |$)) +['"]?\/?((?:@[^/\s]+\/)?[^/@\s'"]+)[@/](\d+\.\d+\.\d[\w.+-]*?|[a-z+]+:[^\s'"(]+)(?:[(_].*)?['"]?:(?: |$)/gm,
  );
  const sources = text.matchAll(/\b(?:tarball|repo): ['"]?([^\s,}'"]+)/g);
  return [
    ...limited(keys, path, files).flatMap(([, name = '', version]) => pinned(name, version)),
    ...limited(sources, path, files).flatMap(([, url = '']) => npmSource(url)),
  ];
};

/** Both the classic format and the later YAML: a line of specs, then indented fields. */
const yarnLock: LockReader = (path, files) =>
  limited(files.text(path).split(/^(?=["@\w])/m, LIMITS.lockEntries + 1), path, files).flatMap((block) => {
    const field = (name: string): string | undefined => new RegExp(`^ {2}${name}:? "?([^"\\s]+)`, 'm').exec(block)?.[1];
    const resolution = field('resolution');
    if (resolution) return npmSpec(resolution.replace(/::.*/, ''));
    const [asked] = npmSpec(/^"?([^",\r\n]+?)"?(?:,|:\s*$)/m.exec(block)?.[1] ?? '.');
    return pinned(asked?.name ?? '', asked?.kind === 'npm' ? field('version') : undefined, field('resolved'));
  });

const bunLock: LockReader = (path, files) =>
  valuesOf(at(files.json(path), 'packages')).flatMap((entry) => npmSpec(textAt(entry, '0') ?? '.'));

const binaryBunLock: LockReader = (path, files) => {
  files.problems.add(`${path} is binary (bun install --save-text-lockfile --lockfile-only writes it as text)`);
  return [];
};

/** A key is `name@1.0.0`, with any peers after an underscore. Earlier formats keep the table a level deeper. */
const denoLock: LockReader = (path, files) => {
  const lock = files.json(path);
  const table = at(lock, 'packages', 'npm') ?? at(lock, 'npm', 'packages') ?? at(lock, 'npm');
  return entriesOf(table).flatMap(([key]) => npmSpec(key.replace(/_(?<=.@[^_]+_).*/, '')));
};

export const NPM_LOCKS: ReadonlyMap<string, LockReader> = new Map([
  ['npm-shrinkwrap.json', packageLock],
  ['package-lock.json', packageLock],
  ['pnpm-lock.yaml', pnpmLock],
  ['yarn.lock', yarnLock],
  ['bun.lock', bunLock],
  ['bun.lockb', binaryBunLock],
  ['deno.lock', denoLock],
]);
