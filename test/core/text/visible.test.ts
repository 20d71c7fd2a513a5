import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visible } from '../../../src/core/text/visible.ts';

test.each([
  ['plain text, é and 漢字', 'plain text, é and 漢字'],
  ['\x1b[2Jls', '\\u001b[2Jls'],
  ['a\r\nb\tc', 'a\\r\\nb\\tc'],
  ['\u009b31m', '\\u009b31m'],
  ['txt.\u202eexe', 'txt.\\u202eexe'],
  ['r\u200bm\u2028', 'r\\u200bm\\u2028'],
  ['\u{e0041}', '\\udb40\\udc41'],
])('%j is shown as %s', (text, shown) => {
  expect(visible(text)).toBe(shown);
});

test('JSON made visible holds the same value', () => {
  const text = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(text, (value) => JSON.parse(visible(JSON.stringify(value))) === value),
    { seed: 1 },
  );
});
