import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support.ts';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, part = '']) => part);

/** The first column of the manual's table, read as text is. */
const ORDER = found(read('docs/architecture.md'), /^\| (`(?!src\/)[^|]+)/gm).flatMap((cell) =>
  found(cell, /`([\w.-]+)/g),
);
const SOURCES = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.(?:tsx?|mjs)$/.test(file));

const rankOf = (file: string) => ORDER.indexOf(file.split('/')[0] ?? '');

test('the architecture page lists every folder once', () => {
  expect(ORDER.toSorted()).toEqual(readdirSync(join(ROOT, 'src')).sort());
});

test('no file imports from a later folder, not even a type', () => {
  const imports = SOURCES.flatMap((file) =>
    found(read(`src/${file}`), /(?:from |import[( ])'(\.\.?\/[^']+)'/g).map((path) => ({
      file,
      target: posix.join(posix.dirname(file), path),
    })),
  );
  expect(imports).toContainEqual({ file: 'gate/gate.ts', target: 'gate/decide.ts' });
  expect(imports.filter(({ file, target }) => rankOf(target) > rankOf(file))).toEqual([]);
});
