import { posix } from 'node:path';
import { isPattern } from '../../../core/paths/glob.ts';
import { FETCHED, isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { resolveApi } from '../access.ts';
import { ownFolder } from '../behaviours/paths.ts';
import { runsHidden } from '../behaviours/processes.ts';
import type { Behaviour, Call } from '../language.ts';
import { importPackage, mayExist, reportUnseenFolder } from '../modules.ts';
import { api, texts, union, type Value } from '../values.ts';

/** Node's own modules, none of which does anything when it is loaded. */
const STANDARD =
  /^(?:assert|async_hooks|buffer|child_process|cluster|console|crypto|dgram|dns|events|fs|http2?|https|module|net|os|path|perf_hooks|process|querystring|readline|stream|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads|zlib)(?:\/(?:promises|posix|strict))?$/;
/** Packages that the tables describe, under the names that they have there. */
const DESCRIBED: ReadonlyMap<string, string> = new Map([
  ['yaml', '<yaml>'],
  ['js-yaml', '<yaml>'],
  ['rimraf', '<rimraf>'],
  ['semver', '<semver>'],
  ['fs-extra', 'fs'],
  ['graceful-fs', 'fs'],
]);
const EXTENSIONS = ['.js', '.json', '.ts', '.tsx', '.mjs', '.cjs', '.jsx'];

/** The files that Node, or a TypeScript runner, may take an absolute path for. */
export function filesFor(command: Command, path: string): string[] {
  if (mayExist(command, path)) return [path];
  const guesses = [
    path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'),
    ...[path, `${path}/index`].flatMap((stem) => EXTENSIONS.map((end) => stem + end)),
  ];
  const found = guesses.filter((guess) => mayExist(command, guess));
  return found.length > 0 ? found : [path];
}

/** `require(name)` and `import`. */
export const load: Behaviour = (call) => union(...call.texts(0).map((specifier) => loadOne(call, specifier)));

function loadOne(call: Call, specifier: string): Value {
  const { run } = call;
  const { command } = run;
  const bare = specifier.replace(/^node:/, '');
  if (STANDARD.test(bare)) return resolveApi(run, bare.replace(/\/.*/, ''));
  const path = specifier.replace(/^file:\/\//, '');
  const folder = ownFolder(run);
  const isData = path.endsWith('.json');
  if (!isData && (!isResolved(path) || /^(?:https?|data):/.test(path))) {
    runsHidden(call, path.startsWith('http') ? FETCHED : path);
    return run.unknown('a module that cannot be opened');
  }
  if (!isData && !/^(?:\.\.?(?:\/|$)|\/|[a-z]:[/\\])/i.test(path)) return loadPackage(call, specifier, folder);
  const absolute = command.in(folder).absolute(path);
  if (!isData && isPattern(absolute)) run.unknown(`the modules ${specifier}`);
  const files = isData ? [absolute] : filesFor(command, posix.normalize(absolute));
  return union(
    ...files.map((file) =>
      file.endsWith('.json') ? call.invoke(api('fs.readFileSync'), texts(file)) : run.load(file),
    ),
  );
}

function loadPackage({ run }: Call, specifier: string, folder: string): Value {
  const [name = specifier] = /^(?:@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
  const installed = `${folder}/node_modules/${specifier}`;
  const { files } = run.command.fileSystem;
  run.heap.at(run, installed, () => reportUnseenFolder(run.command, installed));
  const written = filesFor(run.command, installed).filter((file) => files.pendingWrite(file)?.kind === 'file');
  for (const file of written) run.load(file);
  const described = DESCRIBED.get(specifier);
  if (!described) importPackage(run, name, ['package.json']);
  return api(described ?? `the module ${specifier}`);
}
