import fc from 'fast-check';
import { satisfies } from 'semver';
import { expect, test } from 'vitest';
import { overlap } from '../../../src/analysis/packages/versions/overlap.ts';
import { NPM_VERSIONS } from '../../../src/analysis/packages/versions/semver.ts';
import type { Listing, Registry, VersionRange } from '../../../src/core/artifact.ts';

type Bad = string | VersionRange;

function extent(kind: Registry, constraint: string, ...bad: Bad[]) {
  const listings = bad.map((each): Listing => {
    const versions = typeof each === 'string' ? { versions: [each] } : { ranges: [each] };
    return { kind, name: 'x', id: 'MAL-1', ...versions };
  });
  return overlap(kind, { constraint }, listings)?.extent ?? 'none';
}

const WINDOW = { from: '1.95.6', before: '1.95.8' };

test.each<[Registry, string, string, ...Bad[]]>([
  ['npm', '1.95.7', 'all', WINDOW],
  ['npm', '1.95.8', 'none', WINDOW],
  ['npm', '>=1.95.6 <=1.95.7', 'all', WINDOW],
  ['npm', '~1.95.6', 'some', WINDOW],
  ['npm', '1.95.6 || 2', 'some', WINDOW],
  ['npm', '^1.96', 'none', WINDOW],
  ['npm', 'latest', 'some', WINDOW],
  ['npm', '>1.0.0 <1.0.3', 'all', '1.0.1', '1.0.2'],
  ['npm', '^99.1', 'all', { from: '99.0.0' }],
  ['npm', '1.23.0', 'all', { through: '1.23.0' }],
  ['npm', '^1.0.0', 'none', '1.0.1-beta'],
  ['npm', 'next', 'some', '1.0.1-beta'],
  ['npm', '1.0.0', 'some', { from: 'one' }],
  ['npm', '1.2.5', 'all', '^1.2'],
  ['pypi', '==1.0.0', 'all', '1.0'],
  ['pypi', '==1.0RC1', 'all', '1.0.rc.1'],
  ['pypi', '==1.0.post1', 'none', '1.0'],
  ['pypi', '==1.0.*', 'some', '1.0'],
  ['pypi', '>=1,!=1.5', 'none', '1.5'],
  ['pypi', '>=1,!=1.*', 'some', '1.5', '2.1'],
  ['pypi', '>1.5', 'none', '1.5'],
  ['pypi', '~=1.4.2', 'all', { from: '1.4', before: '1.5' }],
  ['pypi', '~=1.4', 'some', { from: '1.4', before: '1.5' }],
  ['pypi', '==1!0.1', 'none', { before: '9' }],
  ['pypi', '^0.4.2', 'none', '0.5'],
  ['pypi', '^1.4', 'some', '1.9'],
  ['pypi', '~1.4', 'none', '1.9'],
  ['pypi', '<1 || >=2 <3', 'none', '1.9'],
  ['pypi', 'latest', 'some', '1.9'],
  ['crates', '0.3.9', 'some', '0.3.10'],
  ['crates', '=0.3.10', 'all', '0.3.10'],
  ['crates', '>=0.3, <0.3.10', 'none', '0.3.10'],
  ['crates', '1.2.*', 'none', '1.3.0'],
  ['rubygems', '= 1.0', 'all', '1.0.0'],
  ['rubygems', '~> 0.6', 'some', '0.9'],
  ['rubygems', '~> 0.6.1', 'none', '0.9'],
  ['rubygems', '~> 0.6.1', 'all', { from: '0.6', before: '0.7' }],
  ['rubygems', '>= 0.6, != 0.9', 'none', '0.9'],
  ['rubygems', '1.0.0.rc1', 'all', { from: '1.0.a', before: '1.0' }],
  ['go', 'v1.2', 'some', '1.2.3'],
  ['go', 'v1.3', 'none', '1.2.3'],
  ['go', '1234567', 'some', '1.2.3'],
])('%s: of %s, %s are bad given %j', (kind, constraint, expected, ...bad) => {
  expect(extent(kind, constraint, ...bad)).toBe(expected);
});

test('a plain range means what it does to the library', () => {
  const parts = (minLength: number) => fc.array(fc.nat(2), { minLength, maxLength: 3 }).map((each) => each.join('.'));
  const range = fc.tuple(fc.constantFrom('', '^', '~'), parts(1)).map((each) => each.join(''));
  const version = fc.tuple(parts(3), fc.constantFrom('', '', '-0', '-beta')).map((each) => each.join(''));
  const property = fc.property(range, version, (wanted, each) => {
    expect(NPM_VERSIONS.constraint(wanted)?.allows(each)).toBe(satisfies(each, wanted));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('agrees with trying every version', () => {
  const version = fc.tuple(fc.nat(2), fc.nat(2), fc.nat(2)).map((parts) => parts.join('.'));
  const clause = fc.tuple(fc.constantFrom('', '^', '~', '>', '>=', '<', '<='), version).map((parts) => parts.join(''));
  const constraint = fc.tuple(clause, fc.constantFrom(' ', ' || '), clause).map((parts) => parts.join(''));
  const bad = fc.oneof(version, fc.record({ from: version, before: version }), fc.record({ through: version }));
  const everyVersion = Array.from({ length: 64 }, (_, index) => [index >> 4, (index >> 2) & 3, index & 3].join('.'));
  const asRange = (each: Bad) =>
    typeof each === 'string' ? each : each.through ? `<=${each.through}` : `>=${each.from} <${each.before}`;

  const property = fc.property(constraint, fc.array(bad, { minLength: 1, maxLength: 3 }), (wanted, listed) => {
    const hits = everyVersion
      .filter((each) => satisfies(each, wanted))
      .map((each) => satisfies(each, listed.map(asRange).join('||')));
    const expected = hits.includes(true) ? (hits.includes(false) ? 'some' : 'all') : 'none';
    expect(extent('npm', wanted, ...listed)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
