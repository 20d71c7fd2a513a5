import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Files } from '../../../src/analysis/files/files.ts';
import { Moves } from '../../../src/analysis/files/moves.ts';
import { type PendingWrite, PendingWrites } from '../../../src/analysis/files/pending-writes.ts';
import { join, type State, variableOf, withVariable } from '../../../src/analysis/shells/bash/state.ts';
import { covers, isPattern, segmentsOf } from '../../../src/core/paths/glob.ts';
import { realPath } from '../../../src/core/paths/links.ts';
import { isWithin } from '../../../src/core/paths/path.ts';
import { derivedFrom, SECRET, TOKEN, UNKNOWN } from '../../../src/core/text/holes.ts';
import { Bindings } from '../../../src/core/util/bindings.ts';

/** Each structure that spares a long command work, set against the plain way to the same answer. */

const RUNS = { seed: 7, numRuns: 400 };
const pathOf = (...names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((segments) => `/${segments.join('/')}`);

test('drafts are found above and below a path as by a look at each', () => {
  const path = pathOf(
    'a',
    'b',
    'ab.c',
    '.c',
    'x'.repeat(300),
    '*',
    '**',
    'a*',
    '*.c',
    'a?.c',
    '[ab]',
    '@(a)b.c',
    'a[',
    TOKEN,
  );
  const property = fc.property(fc.array(path, { maxLength: 30, size: 'max' }), fc.array(path), (written, asked) => {
    const [pendingWrites, plain] = [new PendingWrites(), new Map<string, PendingWrite>()];
    for (const [index, key] of written.entries()) {
      const pendingWrite = { kind: 'file', contents: [`${index}`] } as const;
      pendingWrites.set(key, pendingWrite);
      plain.set(key, pendingWrite);
    }
    const keys = [...plain.keys()];
    for (const each of asked) {
      const folders = keys.filter((key) => isWithin(each, key, 'linux')).sort((a, b) => b.length - a.length);
      const patterns = keys.filter((key) => isPattern(key) && covers(segmentsOf(key), segmentsOf(each)));
      expect(pendingWrites.above(each)).toEqual([...new Set([...folders, ...patterns])].map((key) => plain.get(key)));
      expect(pendingWrites.below(each)).toEqual([...plain].filter(([key]) => isWithin(key, each, 'linux')));
    }
  });
  fc.assert(property, RUNS);
});

test('a path is traced back as by undoing each move in turn', () => {
  const path = pathOf('a', 'b');
  const property = fc.property(fc.array(fc.tuple(path, path), { maxLength: 40, size: 'max' }), path, (pairs, asked) => {
    const moves = new Moves('linux');
    for (const [from, to] of pairs) moves.add(from, to);
    const origins = new Set([asked]);
    for (const [from, to] of pairs.toReversed())
      for (const later of origins.size > 64 ? [] : [...origins])
        if (isWithin(later, to, 'linux')) origins.add(posix.join(from, later.slice(to.length)));
    expect(moves.originsOf(asked)?.sort()).toEqual(origins.size > 64 ? undefined : [...origins].slice(1).sort());
  });
  fc.assert(property, RUNS);
});

function agreed(values: string[]) {
  if (new Set(values).size === 1) return values[0];
  if (values.includes(SECRET)) return SECRET;
  return values.every((value) => /\d/.test(value)) ? TOKEN : UNKNOWN;
}

test('a join of many states knows a variable only as far as all of them agree', () => {
  const names = [...'abcdefghijkl'];
  const change = fc.record({
    from: fc.nat(),
    name: fc.constantFrom(...names),
    value: fc.constantFrom('1', '2', 'x', SECRET),
    exported: fc.boolean(),
  });
  const property = fc.property(
    fc.array(change, { maxLength: 40, size: 'max' }),
    fc.array(fc.nat(), { minLength: 1, maxLength: 20, size: 'max' }),
    (changes, picks) => {
      const states: State[] = [
        {
          cwd: '/',
          folders: undefined,
          variables: Bindings.empty(),
          env: Bindings.empty<string>().with('a', '1'),
          parameters: [],
          functions: Bindings.empty(),
          locals: Bindings.empty(),
          fixed: Bindings.empty(),
          traps: [],
          exitsOnError: false,
        },
      ];
      for (const { from, name, value, exported } of changes)
        states.push(withVariable(states[from % states.length], name, value, exported));
      const picked = picks.map((pick) => states[pick % states.length]);
      const joined = picked.reduce(join);
      for (const name of names) {
        const expected = agreed(picked.map((state) => variableOf(state, name)?.values[0] ?? UNKNOWN));
        expect(variableOf(joined, name)?.values[0] ?? UNKNOWN).toBe(expected);
        const exporting = picked.filter(({ env }) => env.has(name)).length;
        const seen = exporting === picked.length ? expected : derivedFrom(expected);
        expect(joined.env.get(name)).toBe(exporting > 0 ? seen : undefined);
      }
    },
  );
  fc.assert(property, RUNS);
});

test('a path is resolved through its folders as by one walk from the root', () => {
  const entries = new Map([
    ['/a', { kind: 'directory' }],
    ['/a/b', { kind: 'directory' }],
    ['/a/up', { kind: 'link', target: '..' }],
    ['/a/b/out', { kind: 'link', target: '/c/missing' }],
    ['/deep', { kind: 'link', target: 'a/b' }],
  ]);
  const machine = { entry: (path) => entries.get(path) };
  const names = fc.array(fc.constantFrom('a', 'b', 'up', 'out', 'deep', '.', '..', ''), { maxLength: 7 });
  const property = fc.property(fc.array(names), (all) => {
    const files = new Files(machine, 'linux');
    for (const path of all.map((each) => `/${each.join('/')}`))
      expect(files.realPath(path), path).toBe(realPath(path, machine));
  });
  fc.assert(property, RUNS);
});
