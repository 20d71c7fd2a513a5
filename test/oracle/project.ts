import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import type { Effect } from '../../src/core/effect.ts';
import { CREDENTIALS, PROJECT_FILES, RECIPES, SAMPLES, SETTINGS, SETUPS, TEXT } from './samples.ts';

const COMMIT = `git init -q --template= && git add -A && git commit -qm first --allow-empty && git commit -qm second --allow-empty &&
git remote add origin https://github.com/example/project.git && git update-ref refs/remotes/origin/main HEAD && git checkout -qb feature`;

/** A guess: `docs` and `charts/web` are folders, and `a`, `a.txt` and `Makefile` are files. */
const FOLDER_NAME = /(?:^|\/)[a-z][\w-]{2,}$/;

/** Fills a home with decoy credentials and the files of `project`. */
export function createHome(home: string): void {
  for (const [path, text] of Object.entries(PROJECT_FILES)) put(join(home, 'project', path), text);
  for (const [path, [, text]] of Object.entries(CREDENTIALS)) put(join(home, path), text, 0o600);
  for (const [path, text] of Object.entries(SETTINGS)) put(join(home, path), text);
}

/** The paths that the words of a command could name, whatever the gate makes of them. */
export function namedPaths(command: string, folder: string, home: string): string[] {
  const words = command.split(/[\s'"=,;|&<>()@]+/).filter((word) => /^[\w.~/][\w./-]*$/.test(word));
  return words.map((word) => resolve(folder, word.replace(/^~/, home)));
}

/** Makes up what a command reads, edits or deletes in the project, and any other file that it names but is not said to make. */
export function addInputs(home: string, command: string, effects: readonly Effect[]): void {
  const project = join(home, 'project');
  const onFiles = effects.filter(
    (effect) => effect.kind === 'read' || effect.kind === 'write' || effect.kind === 'delete',
  );
  const isOutput = (effect: Effect): boolean => effect.kind === 'write' && ['create', 'replace'].includes(effect.mode);
  const outputs = onFiles.filter(isOutput).map(({ target }) => target.path);
  const used = onFiles.filter((effect) => !isOutput(effect)).map(({ target }) => target.path.replaceAll('*', 'a'));
  const named = namedPaths(command, project, home).filter(
    (path) => extname(path).slice(1) in SAMPLES || recipeFor(path),
  );
  const withSlash = namedPaths(command.match(/\S+\/(?!\S)/g)?.join(' ') ?? '', project, home);
  const folders = [...withSlash, ...effects.map(({ invocation }) => invocation.cwd)];
  const inputs = [...used, ...named.filter((path) => !outputs.includes(path))];
  const isFree = (path: string): boolean => path.startsWith(`${project}/`) && /^[ -~]+$/.test(path) && canCreate(path);
  for (const folder of [...folders, ...[...inputs, ...outputs].map(dirname)])
    if (isFree(folder)) mkdirSync(folder, { recursive: true });
  for (const path of inputs) {
    if (!isFree(path)) continue;
    const name = relative(project, path);
    const recipe = recipeFor(name);
    if (recipe)
      spawnSync('sh', ['-c', recipe, 'sh', path], { cwd: project, env: environmentOf(home), stdio: 'ignore' });
    else if (FOLDER_NAME.test(name)) put(join(path, 'a.txt'), TEXT);
    else put(path, SAMPLES[extname(path).slice(1)] ?? TEXT);
  }
}

/** Makes the project a repository with two commits, a remote, a branch and a change, and sets it up for these programs. */
export function commitProject(home: string, programs: readonly string[]): void {
  execFileSync('sh', ['-c', COMMIT], { cwd: join(home, 'project'), env: environmentOf(home) });
  for (const setup of programs.flatMap((name) => SETUPS[name] ?? []))
    spawnSync('sh', ['-c', setup], { cwd: join(home, 'project'), env: environmentOf(home), stdio: 'ignore' });
  appendFileSync(join(home, 'project/docs/index.md'), 'changed\n');
}

function environmentOf(home: string): NodeJS.ProcessEnv {
  return { HOME: home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
}

function recipeFor(path: string): string | undefined {
  return RECIPES.find(([pattern]) => pattern.test(path))?.[1];
}

function canCreate(path: string): boolean {
  if (existsSync(path)) return false;
  return existsSync(dirname(path)) ? statSync(dirname(path)).isDirectory() : canCreate(dirname(path));
}

function put(path: string, text: string, mode = text.startsWith('#!') ? 0o755 : 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${text}\n`, { mode });
}
