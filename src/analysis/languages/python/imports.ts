import { posix } from 'node:path';
import { isLiteral } from '../../../core/text/holes.ts';
import { membersOf, resolveApi, setMember, textsOf } from '../access.ts';
import { elements } from '../behaviours/data.ts';
import { ownFolder } from '../behaviours/paths.ts';
import { runsHidden } from '../behaviours/processes.ts';
import type { Behaviour, Run } from '../language.ts';
import { importPackage, mayExist, reportUnseenFolder } from '../modules.ts';
import { isCollection, NULL, union, type Value } from '../values.ts';

const MANIFESTS = ['pyproject.toml', 'requirements.txt', 'requirements-dev.txt', 'Pipfile'];
/** These are part of the interpreter, so no file can take their place. */
const BUILT_IN = /^(?:sys|time|builtins|itertools|os|io|abc|codecs|stat|errno|posix)$/;
/** Modules of the standard library that do nothing when they are imported, besides those in the tables. */
const SAFE_TO_IMPORT =
  /^(?:__future__|abc|asyncio|concurrent|ctypes|dis|email|http|inspect|locale|mimetypes|multiprocessing|queue|select|socket|sqlite3|ssl|tarfile|threading|tokenize|types|unittest|zipfile)$/;

/** Installed packages of which the tables describe a part, under the names that they have there. */
const DESCRIBED: ReadonlyMap<string, string> = new Map(['dotenv', 'keyring', 'pip'].map((name) => [name, `<${name}>`]));

/** Further modules that the standard library imports for itself. */
const HELPERS =
  /^(?:_\w+|array|atexit|contextvars|copyreg|fcntl|gc|gettext|getopt|grp|keyword|linecache|msvcrt|nt|numbers|opcode|org|pkgutil|pwd|quopri|reprlib|selectors|sre_\w+|token|weakref|winreg)$/;

/** `import a.b`, or with a second argument `from a import b`. */
export const load: Behaviour = (call) => {
  const [member] = call.argument(1) ? call.texts(1) : [];
  const loaded = call.texts(0, 'name').map((name) => {
    if (isLiteral(name)) return importName(call.run, name, member);
    runsHidden(call, name);
    return call.run.unknown('a module whose name is computed');
  });
  return union(...loaded);
};

/** `sys.path.insert(0, folder)` and its like. */
export const extendSearch: Behaviour = (call) => {
  const last = call.args.positional.length - 1;
  const folders = call.name.endsWith('extend') ? textsOf(call.run, elements(call)) : call.texts(Math.max(last, 0));
  const absolute = call.perform([folders], (command, folder) => {
    reportUnseenFolder(command, command.in(folder).cwd);
    call.run.heap.isSettled = false;
    return command.in(folder).cwd;
  });
  for (const folder of absolute) call.run.searchPath.add(folder);
  return NULL;
};

function importName(run: Run, dotted: string, member: string | undefined): Value {
  const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(dotted) ?? [];
  const names = rest.split('.').filter((name) => name !== '');
  const [root = ''] = names;
  const folders = dots ? [posix.join(ownFolder(run), '../'.repeat(dots.length - 1))] : searchFolders(run, root);
  const local = union(...folders.map((folder) => importLocal(run, folder, names, member)));
  const isListed = !dots && isLibrary(run, root);
  if (!dots && !BUILT_IN.test(root)) importShadows(run);
  if (local.length > 0 && !isListed) return local;
  if (!isListed) importPackage(run, root || dotted, MANIFESTS);
  const path = [...names.slice(1), ...(member ? [member] : [])];
  const described = isListed ? root : dots ? undefined : DESCRIBED.get(root);
  const start = resolveApi(run, described ?? `the module ${dots + root}`);
  return union(
    local,
    path.reduce((value, name) => membersOf(run, value, name), start),
  );
}

function isLibrary({ language }: Run, name: string): boolean {
  return language.functions.hasRoot(name) || language.properties.hasRoot(name) || SAFE_TO_IMPORT.test(name);
}

/**
 * Follows local files that shadow the standard library. Its modules import each other, so any such file may run:
 * `import base64` loads a local `struct.py`.
 */
function importShadows(run: Run): void {
  const { files } = run.command.fileSystem;
  for (const folder of searchFolders(run, 'struct')) {
    const names = run.heap.at(run, `in ${folder} after ${files.version} pendingWrites`, () => shadowsIn(run, folder));
    for (const name of names) moduleAt(run, `${folder}/${name}`);
  }
}

function shadowsIn(run: Run, folder: string): string[] {
  const { files } = run.command.fileSystem;
  const written = files.writesBelow(folder).map(([path]) => posix.relative(folder, path).replace(/\/.*/, ''));
  const present = (files.machine.children(folder) ?? []).map(({ name }) => name);
  run.command.analysis.budget.items(written.length);
  const names = new Set([...written, ...present].map((name) => name.replace(/\.(?:pyc?|so)$/, '')));
  return [...names].filter(
    (name) => (isLibrary(run, name) || HELPERS.test(name)) && !BUILT_IN.test(name) && !name.startsWith('__'),
  );
}

function searchFolders(run: Run, root: string): string[] {
  if (BUILT_IN.test(root)) return [];
  const { command, path } = run.main;
  const listed = command.frame.env.get('PYTHONPATH')?.split(':') ?? [];
  // A project that is installed for development is found from its root or its `src` folder.
  const installed = isLibrary(run, root) ? [] : ['', '/src'].map((end) => command.fileSystem.workspace + end);
  const first = path ? posix.dirname(command.fileSystem.files.realPath(path)) : command.cwd;
  return [...new Set([first, ...run.searchPath, ...listed.map((folder) => command.in(folder).cwd), ...installed])];
}

/** Runs the packages and the module that a name stands for below a folder. It gives nothing if there are none. */
function importLocal(run: Run, folder: string, names: readonly string[], member: string | undefined): Value {
  let path = folder;
  let value: Value = names.length === 0 ? moduleAt(run, folder) : [];
  for (const [index, name] of names.entries()) {
    path = posix.join(path, name);
    const inner = moduleAt(run, path);
    if (inner.length === 0 && index === 0) return [];
    for (const parent of value.filter(isCollection)) setMember(run, parent, name, inner);
    value = inner;
  }
  if (member === undefined) return value;
  const submodule = moduleAt(run, posix.join(path, member));
  const defines = value.some((item) => !isCollection(item) || item.fields.get(member)?.items.size);
  return union(submodule, defines || submodule.length === 0 ? membersOf(run, value, member) : []);
}

function moduleAt(run: Run, path: string): Value {
  const { command, heap } = run;
  const files = [`${path}/__init__.py`, `${path}.py`, `${path}.pyc`, `${path}.so`];
  const found = files.filter((file) => mayExist(command, file));
  if (found.length > 0) return union(...found.map((file) => run.load(file)));
  const isNamespace = command.fileSystem.files.isDirectory(path);
  return isNamespace ? [heap.collection(heap.at(run, path, Object), 'record', new Map())] : [];
}
