import { posix } from 'node:path';
import { at, entriesOf, textAt, textsOf, valuesOf } from '../data.ts';
import type { PackageFiles } from '../files.ts';
import { askedBy, type PackageRequest, type RegistryReader, type Restore, request } from '../request.ts';
import { workspaceOf } from '../workspace.ts';
import { pythonSource, pythonSpec, pythonWanted } from './python-spec.ts';
import { readRequirements } from './requirements.ts';

const MANIFEST = 'pyproject.toml';

/** pip obeys no lockfile. */
const LOCKS_BY_PROGRAM: ReadonlyMap<string, string> = new Map([
  ['uv', 'uv.lock'],
  ['poetry', 'poetry.lock'],
  ['pdm', 'pdm.lock'],
]);

export const PYTHON: RegistryReader = {
  spec: pythonSpec,

  project({ folder, file, invocation }: Restore, files) {
    if (file) return { declared: askedBy(file, namedFile(file, files)) };
    if (invocation.program === 'pipenv') {
      const root = files.nearest(folder, 'Pipfile', 'Pipfile.lock') ?? folder;
      const [manifest, lock] = [posix.join(root, 'Pipfile'), posix.join(root, 'Pipfile.lock')];
      return {
        declared: askedBy(manifest, pipfile(files.toml(manifest))),
        lock: { file: lock, pins: pipfile(files.json(lock)) },
      };
    }
    const lockName = invocation.args[0] === 'pip' ? undefined : LOCKS_BY_PROGRAM.get(invocation.program);
    if (!lockName) return { declared: dependencies(folder, files) };
    const { root, folders } = workspaceOf(files.nearest(folder, MANIFEST, lockName) ?? folder, files, (each) =>
      textsOf(at(files.toml(posix.join(each, MANIFEST)), 'tool', 'uv', 'workspace', 'members')),
    );
    const lock = posix.join(root, lockName);
    return {
      declared: folders.flatMap((each) => dependencies(each, files)),
      lock: { file: lock, pins: pins(files.toml(lock)) },
    };
  },
};

/** `-r` also takes a `pyproject.toml` or a `pylock.toml`. */
function namedFile(file: string, files: PackageFiles): PackageRequest[] {
  if (!file.endsWith('.toml')) return readRequirements(file, files);
  return posix.basename(file) === MANIFEST ? dependencies(posix.dirname(file), files) : pins(files.toml(file));
}

function dependencies(folder: string, files: PackageFiles): PackageRequest[] {
  const path = posix.join(folder, MANIFEST);
  const manifest = files.toml(path);
  const [poetry, uv] = [at(manifest, 'tool', 'poetry'), at(manifest, 'tool', 'uv')];
  const lists = [
    at(manifest, 'project', 'dependencies'),
    ...valuesOf(at(manifest, 'project', 'optional-dependencies')),
    ...valuesOf(at(manifest, 'dependency-groups')),
    ...valuesOf(at(manifest, 'tool', 'pdm', 'dev-dependencies')),
    at(uv, 'dev-dependencies'),
    at(uv, 'override-dependencies'),
    at(manifest, 'build-system', 'requires'),
  ];
  const tables = [poetry, ...valuesOf(at(poetry, 'group'))].map((group) => at(group, 'dependencies'));
  // A package with a source of its own is not the registry's package of that name.
  const sources = entriesOf(at(uv, 'sources')).filter(([, source]) => isLocal(source) || urlOf(source));
  const elsewhere = new Set(sources.map(([name]) => request('pypi', name).name));
  const requirements = lists.flatMap(textsOf).flatMap(pythonSpec);
  const listed = textsOf([at(manifest, 'tool', 'setuptools', 'dynamic', 'dependencies', 'file')].flat());
  return askedBy(path, [
    ...requirements.filter(({ name }) => !elsewhere.has(name)),
    ...[...tables, at(poetry, 'dev-dependencies')].flatMap(entriesOf).concat(sources).flatMap(tableEntry),
    ...listed.flatMap((file) => readRequirements(posix.resolve(folder, file), files)),
    ...setupRequirements(folder, files),
  ]);
}

/** Those that `setup.cfg` lists, and those that `setup.py` spells out. */
function setupRequirements(folder: string, files: PackageFiles): PackageRequest[] {
  const [config, script] = [posix.join(folder, 'setup.cfg'), posix.join(folder, 'setup.py')];
  const block = /^install_requires *[=:](.*(?:\r?\n[ \t].*)*)/m.exec(files.text(config))?.[1] ?? '';
  const list = /install_requires\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/.exec(files.text(script))?.[1] ?? '';
  return [
    ...askedBy(config, block.split('\n').flatMap(pythonSpec)),
    ...askedBy(
      script,
      [...list.matchAll(/(["'])(.*?)\1/g)].flatMap(([, , spec = '']) => pythonSpec(spec)),
    ),
  ];
}

/** `name = "^1"`, `name = { version = "^1" }` or a list of such tables, as Poetry and Pipenv write them. */
function tableEntry([name, value]: [string, unknown]): PackageRequest[] {
  return [value].flat().flatMap((choice) => {
    const url = urlOf(choice);
    if (url) return pythonSource(url);
    if (name === 'python' || isLocal(choice)) return [];
    return [request('pypi', name, pythonWanted(textAt(choice) ?? textAt(choice, 'version') ?? ''))];
  });
}

function urlOf(source: unknown): string | undefined {
  return textAt(source, 'git') ?? textAt(source, 'url') ?? textAt(source, 'file');
}

function isLocal(source: unknown): boolean {
  return (
    ['path', 'workspace', 'virtual', 'directory'].some((key) => at(source, key)) ||
    textAt(source, 'editable') !== undefined
  );
}

/** Every table except the listed ones is a category of packages, in both `Pipfile` and its lockfile. */
function pipfile(content: unknown): PackageRequest[] {
  const categories = entriesOf(content).filter(
    ([key]) => !['source', 'requires', 'scripts', 'pipenv', '_meta'].includes(key),
  );
  return categories.flatMap(([, table]) => entriesOf(table).flatMap(tableEntry));
}

function pins(lock: unknown): PackageRequest[] {
  return valuesOf(at(lock, 'package') ?? at(lock, 'packages')).flatMap((entry) => {
    const [name, version, source] = [textAt(entry, 'name'), textAt(entry, 'version'), at(entry, 'source')];
    const type = textAt(source, 'type');
    if (!name || isLocal(source) || type === 'directory') return [];
    // Poetry's `legacy` source is another index, which serves the same packages.
    const url = type === 'legacy' ? undefined : urlOf(source);
    return url ? pythonSource(url) : [request('pypi', name, { version })];
  });
}
