import { expect, test } from 'vitest';
import { counted } from '../../../src/core/text/counts.ts';

test.for([
  [0, '0 entries'],
  [1, '1 entry'],
  [999, '999 entries'],
  [1_234_567, '1,234,567 entries'],
] as const)('%i is counted as %s', ([count, text]) => {
  expect(counted(count, 'entry', 'entries')).toBe(text);
});
