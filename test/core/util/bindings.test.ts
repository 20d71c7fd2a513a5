import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bindings } from '../../../src/core/util/bindings.ts';

const NAMES = Array.from({ length: 100 }, (_, index) => `v${index}`);
const step = fc.record({
  from: fc.nat(3),
  name: fc.noBias(fc.constantFrom(...NAMES)),
  value: fc.option(fc.nat(2), { nil: undefined }),
  others: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
});

test('every version holds what a copy would, and differs from others where the copies do', () => {
  const property = fc.property(fc.nat(NAMES.length), fc.array(step, { maxLength: 40, size: 'max' }), (count, steps) => {
    const first = NAMES.slice(0, count).map((name) => [name, 0] as const);
    const versions = [{ bindings: Bindings.empty<number>().withAll(first), copy: new Map<string, number>(first) }];
    for (const { from, name, value, others } of steps) {
      const earlier = versions[Math.max(0, versions.length - 1 - from)];
      const [bindings, copy] = [earlier.bindings.with(name, value), new Map(earlier.copy)];
      if (value === undefined) copy.delete(name);
      else copy.set(name, value);
      const compared = others.map((index) => versions[index % versions.length]);
      expect(bindings.namesUnlike(compared.map((other) => other.bindings)).sort()).toEqual(
        NAMES.filter((each) => compared.every((other) => other.copy.get(each) !== copy.get(each))).sort(),
      );
      versions.push({ bindings, copy });
    }
    for (const { bindings, copy } of versions) {
      expect([bindings.size, ...[...bindings].sort()]).toEqual([copy.size, ...[...copy].sort()]);
      expect(NAMES.map((name) => bindings.get(name))).toEqual(NAMES.map((name) => copy.get(name)));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('versions of different families are not compared', () => {
  expect(() => Bindings.empty().namesUnlike([Bindings.empty()])).toThrow('not related');
});
