import { expect, test } from 'vitest';
import { parseYaml } from '../../../src/analysis/formats/yaml.ts';

test.each([
  ['nested too deeply', '['.repeat(30_000)],
  ['nested too deeply', '- '.repeat(30_000)],
  ['too many errors', '{{.A}}'.repeat(1000)],
  ['Map keys must be unique on line 3', 'a:\n  b: 1\n  b: 2'],
  ['limit of 100000 tokens', '"'.repeat(300_000)],
  ['limit of 1 MiB', `a: "${'b'.repeat(2 ** 20)}"`],
  ['on line 2', 'a: 1\nb: c: d'],
])('bad YAML is refused: %s', (cause, text) => {
  expect(() => parseYaml(text)).toThrow(cause);
});

test('a map may merge several others', () => {
  const text = 'a: &a {x: 1}\nb: &b {y: 2}\nc:\n  <<: *a\n  <<: *b';
  expect(parseYaml(text, { merge: true })).toMatchObject({ c: { x: 1, y: 2 } });
});
