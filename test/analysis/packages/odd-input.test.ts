import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lookUp } from '../../../src/analysis/packages/look-up.ts';
import { installRequests } from '../../../src/analysis/packages/packages.ts';
import { type KnownBadList, REGISTRIES } from '../../../src/core/artifact.ts';
import { LOCAL } from '../../../src/core/effect.ts';

const PIECES = [
  'x',
  '@',
  '1',
  '1.0.0',
  '.',
  '-',
  '*',
  '^',
  '~',
  '>',
  '=',
  '!',
  ',',
  ' ',
  '||',
  '/',
  ':',
  '%',
  'v',
  '+',
  '[',
];
const odd = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

test('no spec and no record makes the look-up throw', () => {
  const property = fc.property(fc.constantFrom(...REGISTRIES), odd, odd, odd, (ecosystem, text, version, from) => {
    const list: KnownBadList = {
      covers: () => true,
      find: (artifacts) => artifacts.map((each) => ({ ...each, id: 'M', versions: [version], ranges: [{ from }] })),
    };
    const invocation = { program: 'x', args: [], cwd: '/', place: LOCAL };
    const cause = { place: LOCAL, span: { start: 0, end: 0 }, invocation, definiteOnly: false };
    for (const spec of [text, `x@${text}`]) {
      const requests = installRequests({ kind: 'install', ecosystem, spec, scope: 'once', ...cause });
      expect(() => lookUp(requests, list)).not.toThrow();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
