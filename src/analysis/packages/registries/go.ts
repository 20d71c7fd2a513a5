import { posix } from 'node:path';
import type { PackageFiles } from '../files.ts';
import { withParents } from '../names.ts';
import { askedBy, type PackageRequest, type RegistryReader, request, sourceRequests } from '../request.ts';
import { workspaceOf } from '../workspace.ts';

/** These may download modules, but build and run none. */
const BUILDS_NOTHING = /^(?:list|fmt|clean|mod (?:edit|graph|why|verify)|work edit)(?: |$)/;

export const GO: RegistryReader = {
  /** The spec names a package, and any path above it may be its module. */
  spec(spec) {
    const [path = '', query] = spec.split('@');
    if (query === 'none' || path.startsWith('.')) return [];
    const wanted = /^v\d+\.\d+\.\d+/.test(query ?? '') ? { version: query?.slice(1) } : { constraint: query };
    return [...withParents(path).map((name) => request('go', name, wanted)), ...sourceRequests(path)];
  },

  project({ folder, invocation }, files) {
    if (BUILDS_NOTHING.test(invocation.args.join(' '))) return { declared: [] };
    const { folders } = workspaceOf(files.nearest(folder, 'go.mod', 'go.sum', 'go.work') ?? folder, files, (each) =>
      directives(files.text(posix.join(each, 'go.work')), 'use').map(([path = '']) => path),
    );
    // `go mod tidy` is how a removed module's sums get cleaned up, so `go.sum` must not block it.
    const withSums = !invocation.args.includes('tidy');
    const stays = ({ name }: PackageRequest): boolean => !invocation.args.includes(`${name}@none`);
    return { declared: folders.flatMap((each) => modules(each, withSums, files)).filter(stays) };
  },
};

function module(path = '', version = ''): PackageRequest[] {
  return version ? [request('go', path, { version: version.replace(/^v/, '') }), ...sourceRequests(path)] : [];
}

/** `go.mod` pins what it requires. `go.sum` adds the modules that an older `go.mod` leaves out. */
function modules(folder: string, withSums: boolean, files: PackageFiles): PackageRequest[] {
  const [manifest, sums] = [posix.join(folder, 'go.mod'), posix.join(folder, 'go.sum')];
  const text = files.text(manifest);
  const [required, replaced] = [directives(text, 'require'), directives(text, 'replace')];
  const isReplaced = ([path, version]: readonly string[]): boolean =>
    replaced.some(([old, next]) => old === path && (next === '=>' || next === version));
  const replacements = replaced.map((words) => words.slice(words.indexOf('=>') + 1));
  const pins = [...required.filter((words) => !isReplaced(words)), ...replacements];
  const settled = new Set([...required, ...replacements].map(([path]) => path));
  // A line that ends in `/go.mod` stands for a module's metadata, not for its code.
  const others = withSums ? [...files.text(sums).matchAll(/^(\S+) (v[^\s/]+) /gm)] : [];
  return [
    ...askedBy(
      manifest,
      pins.flatMap(([path, version]) => module(path, version)),
    ),
    ...askedBy(
      sums,
      others.flatMap(([, path, version]) => (settled.has(path) ? [] : module(path, version))),
    ),
  ];
}

/** The words of each use of a directive, on one line or in a block. */
function directives(text: string, name: string): string[][] {
  const uses = text
    .replace(/\/\/.*/g, '')
    .matchAll(new RegExp(`^[ \\t]*${name}\\b[ \\t]*(?:\\(([^)]*)\\)|(.*))`, 'gm'));
  const lines = [...uses].flatMap(([, block, line = '']) => (block ?? line).split('\n'));
  return lines.map((line): string[] => line.match(/[^\s"`]+/g) ?? []).filter((words) => words.length > 0);
}
