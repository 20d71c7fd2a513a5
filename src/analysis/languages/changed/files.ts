import { posix } from 'node:path';
import type { Effect } from '../../../core/effect.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { MIB } from '../../../core/text/units.ts';
import { once } from '../../../core/util/memo.ts';
import type { Command } from '../../engine/command.ts';
import { isBuildOutput, isDependency } from '../../files/build-output.ts';
import { isRunnerSettings, isTestFile } from '../../tasks/tests.ts';
import type { Loading } from '../start.ts';
import type { Harm } from './harm.ts';
import defer * as harmReader from './harm.ts';
import { importersOf } from './importers.ts';

/** Finds the new and changed files that an application or its tests would load, and reports their definite harm. */

const LANGUAGES = {
  javascript: {
    ending: /(?<!\.d)\.[cm]?[jt]sx?$/,
    acts: /["'](?:node:)?(?:child_process|fs|fs-extra|graceful-fs|rimraf|https?)["'/]|\b(?:Deno|Bun)\.|\bprocess\.(?:env|report)|\b(?:fetch|eval|Function)\(/,
  },
  python: {
    ending: /\.py$/,
    acts: /\b(?:os|shutil|subprocess|pathlib|pty|requests|httpx|urllib|keyring|dotenv)\b|\b(?:open|eval|exec|__import__)\(/,
  },
};

/** How many bytes of code one call parses at most. */
const MAX_BYTES = 4 * MIB;
/** How many tests are followed into one module, nearest importers first. */
const MAX_CALLERS = 8;
const SCRIPT_FOLDER = /^[^/]*$|(?:^|\/)(?:scripts?|tools|bin|hack|examples?|bench(?:marks)?|migrations|docs|\.\w+)\//;
const LOADED_BY_PLACE = /\/(?:plugins|commands|routes|handlers|pages)\//;
const NEVER_IMPORTED = /[._](?:test|spec)\.\w+$|\/test_[^/]*$/;
const LEAVES_OUT = /^--?(?:ignore|exclude|deselect|testPathIgnorePatterns|config|c|require|r|import|preload|setup\w*)$/;

/** The changed files that one call has read so far. */
class FilesRead {
  readonly harmless = new Set<string>();
  bytes = 0;
}

export function readChangedCode(command: Command, loading: Loading): void {
  const { analysis, fileSystem } = command;
  const { real, zone } = fileSystem.target(loading.entry ?? command.cwd);
  if (!analysis.reading.isMain || zone !== 'workspace' || !fileSystem.inspectable) return;
  const { ending, acts } = LANGUAGES[loading.language];
  const { files } = fileSystem;
  const repository = files.machine.repository(real);
  const root = repository?.root ?? fileSystem.workspace;
  const named = loading.runs === 'tests' ? namedFiles(command, ending) : [];
  const direct = [...named, ...(loading.imported ?? [])];
  const pending = files.writesBelow(root).flatMap(([path, { kind }]) => (kind === 'file' ? path : []));
  const changed = repository?.changedSinceStart(direct);
  if (repository && !changed) command.with({ definiteOnly: false }).unknown('which files have changed', 'code');
  const read = analysis.state(FilesRead);
  // A file that git does not ignore is not build output, whatever its folder is called.
  const listed = once(() => new Set(repository?.changedSinceStart([])));
  const isMadeByTools = (path: string): boolean =>
    isDependency(posix.relative(root, path)) || (isBuilt(root, path) && !listed().has(path));

  for (const path of new Set([...(changed ?? direct), ...pending])) {
    if (!ending.test(path) || path === loading.entry || read.harmless.has(path) || isMadeByTools(path)) continue;
    const sources = textsAt(command, path).filter((text) => acts.test(text));
    read.bytes += sources.reduce((sum, { length }) => sum + length, 0);
    if (read.bytes > MAX_BYTES) {
      command.with({ definiteOnly: false }).unknown('more than 4 MiB of new and changed code', 'code');
      return;
    }
    if (readFile(command, loading, { root, path, ending, named }, sources) && !files.pendingWrite(path))
      read.harmless.add(path);
  }
}

/** Reports the harm in a file, if it may be loaded. Returns whether the file was read and found harmless. */
function readFile(command: Command, loading: Loading, candidate: Candidate, sources: readonly string[]): boolean {
  const { root, path, named } = candidate;
  const { analysis, fileSystem } = command;
  const isTest = isTestIn(root, path) || named.includes(path);
  const isImported = loading.imported?.includes(path) ?? false;
  const isPicked = loading.runs === 'tests' && isTest && isLoadedByRunner(command, named, path);
  if (NEVER_IMPORTED.test(path) && !isPicked && !isImported) return false;
  const mayLoad = (): boolean => isPicked || isImported || isReached(command, loading, candidate);
  if (fileSystem.files.provenance(path) === 'downloaded') {
    if (mayLoad()) command.emit({ kind: 'run', code: 'downloaded', what: path });
    return false;
  }
  const found = sources.map((source) => harmReader.harmIn(command, loading, { path, source, isTest }));
  const [sure, latent] = [found.flatMap((harm) => harm.sure), found.flatMap((harm) => harm.latent)];
  const isCutShort = found.some((harm) => harm.isCutShort);
  if (isCutShort && mayLoad())
    command.with({ definiteOnly: false }).unknown(`${path}, which is too large to follow`, 'code');
  if (sure.length + latent.length === 0) return !isCutShort;
  const harm = mayLoad() ? reachedHarm(command, loading, candidate, { sure, latent }) : [];
  if (harm.length > 0) command.emit({ kind: 'read', target: fileSystem.target(path), access: 'use' });
  for (const effect of harm) analysis.effects.add(effect);
  return false;
}

/** The harmful effects of a loaded file that its callers can actually reach. */
function reachedHarm(
  command: Command,
  loading: Loading,
  { root, path, ending, named }: Candidate,
  { sure, latent }: Harm,
): readonly Effect[] {
  const importers = (): string[] | undefined => importersOf(command, root, ending, path);
  if (loading.imported?.includes(path)) {
    // If only the entry file calls into the module, the entry file's arguments decide which of its functions run.
    const hasOneCaller = importers()?.every((file) => file === loading.entry || isTestIn(root, file));
    return [...(hasOneCaller ? [] : sure), ...harmReader.harmOnTheWay(command, loading, path, [...sure, ...latent])];
  }
  if (loading.runs !== 'tests' || latent.length === 0) return sure;
  const tests = (importers() ?? []).filter((file) => isTestIn(root, file) && isLoadedByRunner(command, named, file));
  return [
    ...sure,
    ...tests.slice(0, MAX_CALLERS).flatMap((test) => harmReader.harmUnderTest(command, loading, test, path, latent)),
  ];
}

function isBuilt(root: string, path: string): boolean {
  return isBuildOutput(posix.dirname(posix.relative(root, path))) && !NEVER_IMPORTED.test(path);
}

function isTestIn(root: string, path: string): boolean {
  return isTestFile(`/${posix.relative(root, path)}`) || isRunnerSettings(path);
}

function textsAt({ fileSystem: { files } }: Command, path: string): string[] {
  const stored = files.machine.entry(files.realPath(path))?.kind === 'file' ? files.machine.readText(path) : undefined;
  return [...(files.pendingWrite(path)?.contents ?? []), ...(stored === undefined ? [] : [stored])];
}

/** The files that a test runner is told to run. An empty list means all the tests that it finds. */
function namedFiles(command: Command, ending: RegExp): string[] {
  const { args, fileSystem } = command;
  return args
    .filter((word, index) => !word.startsWith('-') && !LEAVES_OUT.test(args[index - 1] ?? ''))
    .map((word) => word.replace(/::.*|:\d+$/s, ''))
    .filter((word) => ending.test(word))
    .map((word) => fileSystem.target(command.absolute(word)).real)
    .filter((path) => fileSystem.files.entry(path) !== undefined);
}

/** Whether a test runner loads this test or configuration file by itself. */
function isLoadedByRunner(command: Command, named: readonly string[], path: string): boolean {
  const { fileSystem, args } = command;
  if (named.includes(path) || isRunnerSettings(path) || /\/(?:conftest\.py|[^/]*setup[^/]*)$/i.test(path)) return true;
  // An operand that is no file may select further tests.
  const others = args.filter((word) => /^[^-].*\//.test(word)).length > named.length;
  if (named.length > 0 && !others) return false;
  const leavesFolder = args.some((word) => /\.\.|^(?:-[\w-]+=)?\//.test(word));
  const hasManifest = ['package.json', 'pyproject.toml'].some((name) =>
    fileSystem.files.entry(`${command.cwd}/${name}`),
  );
  return leavesFolder || !hasManifest || isWithin(path, fileSystem.target(command.cwd).real, fileSystem.platform);
}

interface Candidate {
  readonly root: string;
  readonly path: string;
  readonly ending: RegExp;
  readonly named: readonly string[];
}

/**
 * Whether the command may end up loading a file. A file that nothing imports is a script, a test, or loaded because of
 * its location.
 */
function isReached(command: Command, { runs, entry, imported = [] }: Loading, candidate: Candidate): boolean {
  const { root, path, ending, named } = candidate;
  const importers = importersOf(command, root, ending, path);
  if (!importers) return true;
  const isTest = (file: string): boolean => isTestIn(root, file);
  const isApplication = (file: string): boolean =>
    !isTest(file) &&
    !SCRIPT_FOLDER.test(posix.relative(root, file)) &&
    !command.fileSystem.files.machine.readText(file)?.startsWith('#!');
  if (runs === 'framework') {
    const isNamed = (file: string): boolean => /\/(?:app|main|[aw]sgi|server|\w+\.config)\.\w+$/.test(file);
    return [path, ...importers].some((file) => isApplication(file) || isNamed(file));
  }
  if (importers.length === 0)
    return isApplication(path) && (runs === 'tests' || (imported.length > 0 && LOADED_BY_PLACE.test(path)));
  return importers.some((file) =>
    runs === 'tests'
      ? named.includes(file) || (isTest(file) && isLoadedByRunner(command, named, file))
      : file === entry || imported.includes(file),
  );
}
