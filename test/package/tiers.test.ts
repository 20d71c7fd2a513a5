import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support.ts';

const TESTS = join(ROOT, 'test');

/** The test files under a folder. All in `e2e` belong to the second tier, whatever their names. */
function testFilesIn(folder: string): string[] {
  return readdirSync(join(TESTS, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return path === 'e2e' ? [] : testFilesIn(path);
    return path.endsWith('.test.ts') ? [path] : [];
  });
}

test.each([
  ['mocks a module', '.isolated.test.ts', /^vi\.mock\(/m],
  ['starts a daemon, a browser or namespaces', '.system.test.ts', /\b(?:daemonHome|useChromium|requireNamespaces)\(/],
])('a file that %s ends in %s', (_, suffix, sign) => {
  const found = testFilesIn('.').filter((path) => sign.test(readFileSync(join(TESTS, path), 'utf8')));
  expect(found).not.toEqual([]);
  expect(found.filter((path) => !path.endsWith(suffix))).toEqual([]);
});
