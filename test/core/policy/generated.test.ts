import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GENERATED_FILES } from '../../../scripts/generated-files.ts';
import { parsePolicy } from '../../../src/state/policy/parser.ts';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

test.each(Object.keys(GENERATED_FILES))('%s is current (else run npm run generate)', (path) => {
  expect(read(path)).toBe(GENERATED_FILES[path]);
});

test('every example in the manual is a valid policy', () => {
  const examples = [...read('docs/policy.md').matchAll(/```jsonc\n(.*?)```/gs)].map(([, text]) => text);
  expect(examples).not.toEqual([]);
  expect(examples.flatMap((text) => parsePolicy(text, { scope: 'managed', file: text }).problems)).toEqual([]);
});
