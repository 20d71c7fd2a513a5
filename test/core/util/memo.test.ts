import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Cache, recent } from '../../../src/core/util/memo.ts';
import { nameFor } from '../../../src/platform/hash.ts';

test('a cache forgets all when it is full, and keeps nothing that is too large alone', () => {
  const cache = new Cache<string>(10);
  const held = () => ['a', 'b', 'c', 'd'].map((key) => cache.get(key) ?? '-').join('');
  cache.set('a', 'A', 4);
  cache.set('b', 'B', 4);
  cache.set('c', 'C', 10);
  expect(held()).toBe('AB--');
  cache.set('d', 'D');
  expect(held()).toBe('---D');
});

test('a recent value is computed once, even if it is false', () => {
  const compute = vi.fn((key: string) => key === 'yes');
  const isYes = recent(compute);
  expect(['no', 'yes', 'no', 'yes'].map(isYes)).toEqual([false, true, false, true]);
  expect(compute).toHaveBeenCalledTimes(2);
});

test('stored files are named by the start of a SHA-256, whether or not the name was kept', () => {
  const isNamedByHash = (text: string) => {
    const name = createHash('sha256').update(text).digest('hex').slice(0, 32);
    expect([nameFor(text), nameFor(text)]).toEqual([name, name]);
  };
  fc.assert(fc.property(fc.string({ unit: 'binary', maxLength: 200 }), isNamedByHash), {
    seed: 1,
    examples: [['\uD800']],
  });
});
