import { posix } from 'node:path';
import { listIn, memoised, perObject } from '../../../core/util/memo.ts';
import type { Analysis } from '../../engine/analysis.ts';
import type { Command } from '../../engine/command.ts';
import { isBuildOutput } from '../../files/build-output.ts';

/** Which files import which, as far as their names tell. It is only asked about a file in which harm was found. */

const JAVASCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]{1,300})["'`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)/gm;

/** Keyed by the last segment of the import path, which folder aliases do not change. */
type Index = ReadonlyMap<string, string[]>;

const indexesOf = perObject((_: Analysis) => memoised((): { index?: Index | undefined } => ({})));

/** The files below `root` that import a file, directly or through others; `undefined` if there are too many to tell. */
export function importersOf(command: Command, root: string, ending: RegExp, path: string): string[] | undefined {
  const kept = indexesOf(command.analysis)(`${root} ${ending}`);
  kept.index ??= indexOf(command, root, ending);
  if (!kept.index) return undefined;
  const found = new Set([path]);
  for (const file of found)
    for (const importer of namesOf(file).flatMap((name) => kept.index?.get(name) ?? [])) found.add(importer);
  return [...found].slice(1);
}

function indexOf({ fileSystem: { files } }: Command, root: string, ending: RegExp): Index | undefined {
  const stored = files.walk(root, ({ name }) => !isBuildOutput(name))?.map(({ path }) => path);
  if (!stored) return undefined;
  const index = new Map<string, string[]>();
  for (const path of [...stored, ...files.writesBelow(root).map(([each]) => each)].filter((each) =>
    ending.test(each),
  )) {
    const text = [files.machine.readText(path) ?? '', ...(files.pendingWrite(path)?.contents ?? [])].join('\n');
    for (const name of new Set(importedBy(path, text))) listIn(index, name, path);
  }
  return index;
}

function importedBy(path: string, text: string): string[] {
  if (path.endsWith('.py'))
    return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, names]) => `${from ?? ''} ${names}`.split(/\W+/));
  return [...text.matchAll(JAVASCRIPT_IMPORT)].map(([, name = '']) =>
    stemOf(name.startsWith('.') ? posix.join(posix.dirname(path), name) : name),
  );
}

/** The names by which a file is imported. The main file of a folder or a package also goes by that one's name. */
function namesOf(path: string): string[] {
  const stem = stemOf(path);
  const folder = posix.dirname(path).replace(/\/src$/, '');
  return stem === 'index' || stem === '__init__' ? [stem, stemOf(posix.dirname(path)), stemOf(folder)] : [stem];
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/\.(?:[cm]?[jt]sx?|py)$/, '');
}
