import { posix } from 'node:path';
import { KNOWN_PATHS, TEMPLATE } from '../../analysis/files/known-paths.ts';
import { isCredentialName } from '../../analysis/files/roles.ts';
import type { Call } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Machine } from '../../core/machine.ts';
import { isPattern, matchesName } from '../../core/paths/glob.ts';
import { expandHome, isWithin, resolvePath } from '../../core/paths/path.ts';
import { isEnvFile } from '../../core/secrets/variables.ts';
import { splitWords } from '../../core/text/words.ts';
import { type EnvVariable, type KnownSecret, secretsAmong, secretsInFile, variablesIn } from './known.ts';

/** Where known values come from. They are read anew for each result, and kept nowhere. */

/** Credential files are looked for this far below the workspace, in no more than this many folders. */
const SEARCHED = { depth: 2, folders: 100 };
const UNSEARCHED =
  /^(?:\.(?!devcontainer$|docker$|secrets$).*|node_modules|vendor|venv|dist|build|target|coverage|docs?)$/;
/** A quick filter, so that most names skip the full test. */
const CREDENTIAL_HINT = /env|vars|key|credential|secret|account|token|netrc|npmrc|pypirc|pgpass/i;
const LOGIN_FILE = /\/\.(?:npmrc|netrc|pypirc|pgpass|git-credentials|vault-token)$/;
const HOME_FILES = splitWords(KNOWN_PATHS.credential)
  .filter((entry) => !entry.startsWith('/'))
  .map((entry) => entry.replace('~/', '').split('/'));

/** The credential files in the workspace and the home, and those that the command names. */
export function credentialFiles(call: Call, machine: Machine): string[] {
  const { cwd, home, platform } = call;
  const named = String(call.input.command ?? '')
    .split(/[\s"'=;&|<>()]/)
    .filter((word) => CREDENTIAL_HINT.test(word) && isCredentialName(posix.basename(word)))
    .map((word) => resolvePath(cwd, expandHome(word, home), platform));
  const inWorkspace = searchedFolders(call, machine).flatMap((folder) =>
    (machine.children(folder) ?? [])
      .filter(({ name, kind }) => kind !== 'directory' && CREDENTIAL_HINT.test(name))
      .map(({ name }) => `${folder}/${name}`)
      .filter((path) => isCredentialName(posix.basename(path)) || LOGIN_FILE.test(path)),
  );
  const present = new Set(machine.children(home)?.map(({ name }) => name));
  const inHome = HOME_FILES.filter(([first = '']) => present.has(first)).flatMap((segments) =>
    filesAt(home, segments, machine),
  );
  return [...new Set([...inWorkspace, ...named, ...inHome])];
}

/** The secrets of one credential file. What a template beside it also holds is no secret. */
export function secretsOf(path: string, machine: Machine): KnownSecret[] {
  const secrets = secretsInFile(path, textOf(path, machine));
  if (secrets.length === 0 || !isEnvFile(path)) return secrets;
  const folder = posix.dirname(path);
  const examples = (machine.children(folder) ?? [])
    .filter(({ name }) => isEnvFile(`/${name}`) && TEMPLATE.test(name))
    .flatMap(({ name }) => variablesIn(textOf(`${folder}/${name}`, machine)));
  const published = new Set(secretsAmong(examples).map(({ value }) => value));
  return secrets.filter(({ value }) => !published.has(value));
}

/** A user's hook starts with an empty environment. Linux also shows it that of the host, which started it. */
export function secretsOfHost(env: Environment, host: number | undefined, machine: Machine): KnownSecret[] {
  const entries = (host && machine.readText(`/proc/${host}/environ`)?.split('\0')) || [];
  const inherited = entries.flatMap((entry): EnvVariable[] => {
    const sign = entry.indexOf('=');
    return sign > 0 ? [[entry.slice(0, sign), entry.slice(sign + 1)]] : [];
  });
  return secretsAmong([...inherited, ...Object.entries(env).map(([name, value = '']): EnvVariable => [name, value])]);
}

/** From the call's folder up to the workspace, and then down from there, the nearest first. */
function searchedFolders({ cwd, workspace, platform }: Call, machine: Machine): string[] {
  const above = [cwd];
  for (let folder = cwd; folder !== '/' && isWithin(posix.dirname(folder), workspace, platform); ) {
    folder = posix.dirname(folder);
    above.push(folder);
  }
  const below: string[] = [];
  let level = [workspace];
  for (let depth = 0; depth < SEARCHED.depth; depth++) {
    level = level
      .flatMap((folder) =>
        (machine.children(folder) ?? [])
          .filter(({ name, kind }) => kind === 'directory' && !UNSEARCHED.test(name))
          .map(({ name }) => `${folder}/${name}`),
      )
      .slice(0, SEARCHED.folders - below.length);
    below.push(...level);
  }
  return [...new Set([...above, workspace, ...below])];
}

function filesAt(folder: string, [segment, ...rest]: readonly string[], machine: Machine): string[] {
  if (segment === undefined) return [folder];
  const names = (machine.children(folder) ?? []).map(({ name }) => name);
  const fitting = names.filter(isPattern(segment) ? (name) => matchesName(segment, name) : (name) => name === segment);
  return fitting.flatMap((name) => filesAt(`${folder}/${name}`, rest, machine));
}

/** Empty for a folder, a pipe or a file too large to hold settings. */
function textOf(path: string, machine: Machine): string {
  const entry = machine.entry(path);
  const isTooLarge = entry?.kind === 'file' && entry.size > LIMITS.sourceBytes;
  return (entry && !isTooLarge && machine.readText(path)) || '';
}
