import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DamagedListError, TEST_RECORD } from '../../../src/core/artifact.ts';
import { encode } from '../../../src/state/known-bad/format.ts';
import { knownBadList } from '../../../src/state/known-bad/look-up.ts';
import { findDamage } from '../../../src/state/known-bad/store.ts';
import { writeList } from '../../../src/state/known-bad/writer.ts';
import { listHome } from '../../support/known-bad.ts';

const npm = (name: string) => ({ kind: 'npm', name }) as const;
/** Enough further names that a look-up goes through the filter. */
const CROWD = Array.from({ length: 40 }, (_, index) => npm(`unlisted-${index}`));

function write(file: string, names: string[]) {
  const texts = names.map((name, index) => encode({ ...npm(name), id: `MAL-${index}`, source: 'test' }));
  writeList(file, texts, {});
}

test('finds exactly what was written, whatever the names', () => {
  const { list } = listHome();
  const name = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('a', 'a\tb', 'a\n', '"]'));
  const property = fc.property(fc.array(name, { maxLength: 40 }), name, (names, other) => {
    write(list, names);
    for (const wanted of [...names, other]) {
      const ids = names.flatMap((each, index) => (each === wanted ? [`MAL-${index}`] : []));
      expect(
        knownBadList(list)
          .find([npm(wanted)])
          .map(({ id }) => id),
      ).toEqual(ids);
    }
    expect(knownBadList(list).find([...CROWD, ...names.map(npm), ...names.map(npm)])).toHaveLength(names.length);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([0, CROWD.length])('no changed byte or lost end turns a record into a miss, among %i others', (others) => {
  const { list } = listHome();
  const names = ['a', 'b', 'c', 'd'];
  write(list, names);
  const whole = readFileSync(list);
  for (let position = 0; position < whole.length; position++) {
    const flipped = Buffer.from(whole);
    flipped[position] ^= 1 << (position % 8);
    for (const damaged of [flipped, whole.subarray(0, position), Buffer.from(whole).fill(0, position)]) {
      writeFileSync(list, damaged);
      expect(findDamage(list) === undefined).toBe(damaged.equals(whole));
      let found: unknown;
      try {
        found = knownBadList(list).find([...names.map(npm), ...CROWD.slice(0, others)]).length;
      } catch (error) {
        found = error instanceof DamagedListError && error.message.includes(list) ? 'refused' : error;
      }
      expect([names.length, 'refused']).toContain(found);
    }
  }
});

test('the test record holds with no list on disk', () => {
  const list = knownBadList(listHome().list);
  expect(list.find([npm(TEST_RECORD.name)])).toEqual([TEST_RECORD]);
  expect(list.covers('npm')).toBe(false);
});
