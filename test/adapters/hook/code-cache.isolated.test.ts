import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { saveCode } from '../../../src/adapters/hook/code-cache.ts';
import { createLoader } from '../../../src/adapters/hook/loader.ts';
import { scratchHome } from '../../support/scratch-home.ts';

vi.mock('node:vm', { spy: true });

const part = (code: string) => `(function (module, exports, require) { ${code} })`;

function program() {
  const { home, write } = scratchHome({ 'dist/main.cjs': part("exports.word = require('./part.cjs').word;") });
  const folder = join(home, 'cache');
  const say = (word: string) => write('dist/part.cjs', part(`exports.word = '${word}';`));
  say('old');

  /** What the program says, and for each of its two parts whether V8 was given a cache. */
  function run() {
    vi.mocked(Script).mockClear();
    const loader = createLoader(join(home, 'dist'), folder, (error) => expect.unreachable(String(error)));
    const { word } = loader.load<{ word: string }>('main.cjs');
    saveCode(loader);
    return [word, ...vi.mocked(Script).mock.calls.map(([, options]) => options.cachedData !== undefined)];
  }
  return { run, say, caches: () => readdirSync(folder).map((name) => join(folder, name)) };
}

test('a cache is used until its part changes, even to text of the same length', async () => {
  const { run, say } = program();
  expect([run(), run()]).toEqual([
    ['old', false, false],
    ['old', true, true],
  ]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  say('new');
  expect(run()).toEqual(['new', true, false]);
});

test('a cache that was written to is not used', async () => {
  const { run, caches } = program();
  run();
  await new Promise((resolve) => setTimeout(resolve, 20));
  for (const file of caches()) writeFileSync(file, readFileSync(file));
  expect(run()).toEqual(['old', false, false]);
});
