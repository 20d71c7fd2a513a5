import { posix } from 'node:path';
import { at, entriesOf, textAt, textsOf, valuesOf } from '../data.ts';
import type { PackageFiles } from '../files.ts';
import { askedBy, type PackageRequest, type RegistryReader, request, sourceRequests } from '../request.ts';
import { workspaceOf } from '../workspace.ts';

const MANIFEST = 'Cargo.toml';
const SECTIONS = ['dependencies', 'dev-dependencies', 'build-dependencies', 'dev_dependencies', 'build_dependencies'];

export const CARGO: RegistryReader = {
  spec(spec, { args }) {
    if (spec.includes('://')) return sourceRequests(spec);
    const [name = '', wanted] = spec.split('@');
    // `cargo add` reads a bare version as a caret requirement. Other subcommands read it as an exact version.
    const isExact = /^v?\d+\.\d+\.\d\S*$/.test(wanted ?? '') && !args.includes('add');
    return [request('crates', name, isExact ? { version: wanted } : { constraint: wanted })];
  },

  project({ folder, invocation }, files) {
    const { root, folders } = workspaceOf(files.nearest(folder, MANIFEST, 'Cargo.lock') ?? folder, files, (each) =>
      textsOf(at(files.toml(posix.join(each, MANIFEST)), 'workspace', 'members')),
    );
    // A path dependency is a member too, without being listed.
    const lock = posix.join(files.nearest(root, 'Cargo.lock') ?? root, 'Cargo.lock');
    return {
      declared: [
        ...folders.flatMap((each) => dependencies(posix.join(each, MANIFEST), files)),
        ...chosen(invocation.args),
      ],
      lock: { file: lock, pins: valuesOf(at(files.toml(lock), 'package')).flatMap(pin) },
    };
  },
};

/** `cargo update NAME --precise VERSION` picks a version, whether or not the manifest names the package. */
function chosen(args: readonly string[]): PackageRequest[] {
  const words = args.flatMap((word) => word.split('='));
  const version = words.find((_, index) => words[index - 1] === '--precise');
  const names = version ? words.filter((word) => word !== 'update' && word !== version && /^\w/.test(word)) : [];
  return names.map((name) => request('crates', name.replace(/@.*/s, ''), { version }));
}

function dependencies(path: string, files: PackageFiles): PackageRequest[] {
  const manifest = files.toml(path);
  const shared = at(manifest, 'workspace', 'dependencies');
  const holders = [manifest, ...valuesOf(at(manifest, 'target'))];
  const tables = [
    ...holders.flatMap((holder) => SECTIONS.map((key) => at(holder, key))),
    shared,
    ...valuesOf(at(manifest, 'patch')),
  ];
  const requests = tables.flatMap(entriesOf).flatMap(([key, value]) => {
    const git = textAt(value, 'git');
    if (git) return sourceRequests(git);
    if (at(value, 'path') || at(value, 'workspace')) return [];
    return [
      request('crates', textAt(value, 'package') ?? key, { constraint: textAt(value) ?? textAt(value, 'version') }),
    ];
  });
  return askedBy(path, requests);
}

/** A package without a source is one of the workspace's own. */
function pin(entry: unknown): PackageRequest[] {
  const [name, version, source] = [textAt(entry, 'name'), textAt(entry, 'version'), textAt(entry, 'source')];
  if (!name || !source) return [];
  return source.startsWith('git+') ? sourceRequests(source) : [request('crates', name, { version })];
}
