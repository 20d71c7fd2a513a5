import { posix } from 'node:path';
import defer * as toml from 'smol-toml';
import { originalText } from '../../engine/authorship.ts';
import type { Command } from '../../engine/command.ts';
import { at, entriesOf, parseJson, textAt, textsOf, valuesOf } from '../../packages/data.ts';
import { withAncestors } from '../../packages/files.ts';

/**
 * The programs that a project declares: its own entry points, and its dependencies. A name that the session has added
 * to a manifest does not count, since any installed program could be given one.
 */

export interface EntryPoint {
  /** The folder of the manifest. */
  readonly folder: string;
  /** A file for Node, and `module:function` for Python. */
  readonly target: string;
  readonly language: 'javascript' | 'python';
}

/** What `find` makes of the nearest manifest that has an answer, if it gave the same one when the session began. */
function declared(
  command: Command,
  name: string,
  file: string,
  find: (manifest: unknown, folder: string) => string | undefined,
): { folder: string; target: string } | undefined {
  const { fileSystem } = command;
  const answer = (text: string | undefined, folder: string): string | undefined => {
    if (!text || !plain(text).includes(plain(name))) return undefined;
    try {
      return find(file.endsWith('.json') ? parseJson(text) : file.endsWith('.toml') ? toml.parse(text) : text, folder);
    } catch {
      // A manifest that does not parse declares nothing.
      return undefined;
    }
  };
  for (const folder of withAncestors(command.cwd)) {
    const { real, zone } = fileSystem.target(posix.join(folder, file));
    if (zone !== 'workspace' || fileSystem.files.provenance(real)) return undefined;
    const target = fileSystem.files.machine.entry(real) && answer(fileSystem.files.machine.readText(real), folder);
    if (target !== undefined)
      return target === answer(originalText(command, real), folder) ? { folder, target } : undefined;
  }
  return undefined;
}

/** Python takes these spellings of a package's name for one. */
function plain(name: string): string {
  return name.toLowerCase().replace(/[_.]/g, '-');
}

export function entryPoint(command: Command, name: string): EntryPoint | undefined {
  if (!/^\w[\w.-]*$/.test(name)) return undefined;
  const bin = declared(command, name, 'package.json', (manifest) =>
    posix.basename(textAt(manifest, 'name') ?? '') === name && textAt(manifest, 'bin')
      ? textAt(manifest, 'bin')
      : textAt(manifest, 'bin', name),
  );
  if (bin) return { ...bin, language: 'javascript' };
  const script = declared(
    command,
    name,
    'pyproject.toml',
    (manifest) => textAt(manifest, 'project', 'scripts', name) ?? textAt(manifest, 'tool', 'poetry', 'scripts', name),
  );
  return script && { ...script, language: 'python' };
}

/** Whether a file is one that a `package.json` names as its program or its main module. */
export function isEntryFile(command: Command, path: string): boolean {
  const found = declared(command.in(posix.dirname(path)), posix.basename(path), 'package.json', (manifest, folder) =>
    [textAt(manifest, 'main'), textAt(manifest, 'bin'), ...textsOf(at(manifest, 'bin'))].find(
      (file) => file !== undefined && posix.join(folder, file) === path,
    ),
  );
  return found !== undefined;
}

export function declaresNodePackage(command: Command, name: string): boolean {
  const find = (manifest: unknown): string | undefined =>
    ['dependencies', 'devDependencies']
      .flatMap((section) => entriesOf(at(manifest, section)))
      .find(([each]) => each === name || each === `${name}-cli` || each === `@${name}/cli`)?.[0];
  return declared(command, name, 'package.json', find) !== undefined;
}

export function declaresPythonPackage(command: Command, name: string): boolean {
  const among = (requirements: readonly string[]): string | undefined =>
    requirements.some((each) => plain(/^[\w.-]*/.exec(each.trim())?.[0] ?? '') === plain(name)) ? name : undefined;
  const inProject = (manifest: unknown): string | undefined => {
    const poetry = at(manifest, 'tool', 'poetry');
    const lists = [
      at(manifest, 'project', 'dependencies'),
      at(manifest, 'tool', 'uv', 'dev-dependencies'),
      ...valuesOf(at(manifest, 'project', 'optional-dependencies')),
      ...valuesOf(at(manifest, 'dependency-groups')),
    ];
    const tables = [poetry, ...valuesOf(at(poetry, 'group'))].flatMap((group) => entriesOf(at(group, 'dependencies')));
    return among([...lists.flatMap(textsOf), ...tables.map(([each]) => each)]);
  };
  return (
    declared(command, name, 'pyproject.toml', inProject) !== undefined ||
    ['requirements.txt', 'requirements-dev.txt'].some((file) =>
      declared(command, name, file, (text) => among(String(text).split('\n'))),
    )
  );
}
