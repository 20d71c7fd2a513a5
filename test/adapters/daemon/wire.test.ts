import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRequest } from '../../../src/adapters/daemon/wire.ts';

const RUNS = { seed: 7, numRuns: 200 };
const WORDS = ['node', '/gate', 'hook', 'claude'];

const request = (exports: string, payload: string) => `${[exports, WORDS.length, ...WORDS, payload].join('\0')}\0`;

test('any variable arrives as Bash had it', () => {
  const odd = fc.constantFrom(...'"\'\\$`!\n\t\x01\x1b\x7fé', '\ndeclare -x FORGED="1"\n');
  const unit = fc.oneof(odd, fc.string({ unit: 'grapheme', maxLength: 2 }), fc.string());
  const values = fc.sample(fc.string({ unit }), RUNS);
  const env = Object.fromEntries(values.map((value, index) => [`V${index}`, value]));
  const exports = execFileSync('bash', ['--norc', '-pc', 'LC_ALL=C; export -p'], { env, encoding: 'latin1' });
  const { PWD: _folder, SHLVL: _level, ...arrived } = readRequest(request(exports, ''))?.env ?? {};
  expect(arrived).toEqual(env);
});

test('no part of a request is taken for the whole', () => {
  const whole = request('declare -x A="1"\n', '{}');
  for (let length = 0; length < whole.length; length++) expect(readRequest(whole.slice(0, length))).toBeUndefined();
  expect(readRequest(whole)).toEqual({ env: { A: '1' }, program: '/gate', args: ['claude'], payload: '{}' });
});
