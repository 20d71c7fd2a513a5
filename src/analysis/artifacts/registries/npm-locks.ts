import { at, entriesOf, textAt, valuesOf } from '../data.ts';
import type { Files } from '../files.ts';
import { type Request, sourceRequests } from '../request.ts';
import { npmDependency, npmSource, npmSpec } from './npm-spec.ts';

type LockReader = (path: string, files: Files) => Request[];

/** What is fetched is the `resolved` URL, whatever name and version stand beside it. */
function pinned(name: string, version: string | undefined, resolved = ''): Request[] {
  const isAsStated = resolved.endsWith(`/${name}/-/${name.slice(name.indexOf('/') + 1)}-${version}.tgz`);
  if (isAsStated) return [{ kind: 'npm', name, version }, ...sourceRequests(resolved)];
  return [...(version ? npmDependency(name, version) : []), ...(resolved.includes(':') ? npmSource(resolved) : [])];
}

const packageLock: LockReader = (path, files) => {
  const lock = files.json(path);
  const pin = (name: string, entry: unknown): Request[] =>
    pinned(textAt(entry, 'name') ?? name, textAt(entry, 'version'), textAt(entry, 'resolved'));
  // The first format nests, and the later ones list paths.
  const nested = (parent: unknown): Request[] =>
    entriesOf(at(parent, 'dependencies')).flatMap(([name, entry]) => [...pin(name, entry), ...nested(entry)]);
  const paths = entriesOf(at(lock, 'packages')).flatMap(([folder, entry]) => {
    const name = /^.*node_modules\/(.+)/.exec(folder)?.[1];
    return name ? pin(name, entry) : [];
  });
  return paths.length > 0 ? paths : nested(lock);
};

/** Only the keys matter, and a YAML parser would take seconds over a large file: `name@1.0.0`, or earlier `/name/1.0.0`. */
const pnpmLock: LockReader = (path, files) => {
  // Other sections name a version in order to override it.
  const sections = files.text(path).split(/^(?=\w)/m);
  const text = sections.filter((section) => section.startsWith('packages:')).join('');
  const keys = text.matchAll(
    /^ +['"]?\/?((?:@[^/\s]+\/)?[^/@\s'"]+)[@/](\d+\.\d+\.\d+[\w.+-]*?|[a-z+]+:[^\s'"(]+)(?:[(_].*)?['"]?:(?: |$)/gm,
  );
  const sources = text.matchAll(/\b(?:tarball|repo): ['"]?([^\s,}'"]+)/g);
  return [
    ...[...keys].flatMap(([, name = '', version]) => pinned(name, version)),
    ...[...sources].flatMap(([, url = '']) => npmSource(url)),
  ];
};

/** Both the classic format and the later YAML: a line of specs, then indented fields. */
const yarnLock: LockReader = (path, files) =>
  files
    .text(path)
    .split(/^(?=["@\w])/m)
    .flatMap((block) => {
      const field = (name: string): string | undefined =>
        new RegExp(`^ {2}${name}:? "?([^"\\s]+)`, 'm').exec(block)?.[1];
      const resolution = field('resolution');
      if (resolution) return npmSpec(resolution.replace(/::.*/, ''));
      const [asked] = npmSpec(/^"?([^",\r\n]+?)"?(?:,|:\s*$)/m.exec(block)?.[1] ?? '.');
      return pinned(asked?.name ?? '', asked?.kind === 'npm' ? field('version') : undefined, field('resolved'));
    });

const bunLock: LockReader = (path, files) =>
  valuesOf(at(files.json(path), 'packages')).flatMap((entry) => npmSpec(textAt(entry, '0') ?? '.'));

export const NPM_LOCKS: ReadonlyMap<string, LockReader> = new Map([
  ['npm-shrinkwrap.json', packageLock],
  ['package-lock.json', packageLock],
  ['pnpm-lock.yaml', pnpmLock],
  ['yarn.lock', yarnLock],
  ['bun.lock', bunLock],
]);
