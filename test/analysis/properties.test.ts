import fc from 'fast-check';
import { expect, test } from 'vitest';
import { strictness } from '../../src/core/verdict.ts';
import { EXAMPLES } from '../support/catalogue.ts';
import { verdictOf } from '../support/judge.ts';
import { quote } from '../support/shell.ts';

const RUNS = { seed: 20261, numRuns: 1500 };

const level = (command: string) => strictness(verdictOf(command).decision);

const examples = EXAMPLES.map(({ command }) => command);
const command = fc.constantFrom(...examples);

/** Each runs its command just as if it had been typed. */
const WRAPPERS: ((inner: string) => string)[] = [
  (inner) => `(\n${inner}\n)`,
  (inner) => `{\n${inner}\n}`,
  (inner) => `true && {\n${inner}\n}`,
  (inner) => `if [ -d . ]; then\n${inner}\nfi`,
  (inner) => `for round in 1 2; do (\n${inner}\n) done`,
  (inner) => `echo "$(eval ${quote(inner)})"`,
  (inner) => `eval ${quote(inner)}`,
  (inner) => `(step${inner.length}() {\n${inner}\n}; step${inner.length})`,
  (inner) => `(trap ${quote(inner)} EXIT)`,
  (inner) => `sh -c ${quote(inner)}`,
  (inner) => `/usr/bin/env A=1 bash -lc ${quote(inner)}`,
  (inner) => `timeout 5 nice nohup sh -c ${quote(inner)}`,
  (inner) => `sudo sh -c ${quote(inner)}`,
  (inner) => `echo x | xargs sh -c ${quote(inner)}`,
  (inner) => `printf %s ${quote(inner)} | bash`,
  (inner) => `bash <<< ${quote(inner)}`,
  (inner) => `printf %s ${quote(inner)} > /tmp/w${inner.length}.sh && sh /tmp/w${inner.length}.sh`,
];

test('wrapping a command never loosens its verdict', () => {
  const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 3 });
  const property = fc.property(command, wrappers, (inner, layers) => {
    const wrapped = layers.reduce((text, wrap) => wrap(text), inner);
    expect(level(wrapped), wrapped).toBeGreaterThanOrEqual(level(inner));
  });
  fc.assert(property, RUNS);
});

test('quoting a command as an argument of echo never tightens its verdict: it is only text', () => {
  const text = fc.oneof(
    command,
    fc.string({ unit: 'binary' }).filter((each) => !each.includes('\0')),
  );
  fc.assert(
    fc.property(text, (inner) => verdictOf(`echo ${quote(inner)}`).decision === 'allow'),
    RUNS,
  );
});

test('a call is as strict as its strictest part', () => {
  const property = fc.property(command, command, (first, second) => {
    expect(level(`(\n${first}\n)\n${second}`)).toBeGreaterThanOrEqual(level(first));
  });
  fc.assert(property, { ...RUNS, numRuns: 500 });
});

test('no mix of shell syntax makes the analysis fail, and the same call gets the same verdict', () => {
  const syntax = [
    '$(',
    ')',
    '`',
    '"',
    "'",
    '${',
    '}',
    '{',
    ',',
    '..',
    '<<',
    '<(',
    '>',
    '|',
    '&&',
    ';',
    '\n',
    '((',
    '[[',
    ']]',
    '*',
    '~',
    '\\',
    '$x',
    '=',
    '-',
    '--',
    '/',
  ];
  const word = fc.oneof(fc.constantFrom(...syntax), fc.constantFrom(...examples.flatMap((each) => each.split(' '))));
  const soup = fc.tuple(command, fc.array(fc.tuple(word, fc.constantFrom('', ' ', ' ')), { maxLength: 12 }));
  const property = fc.property(soup, ([start, words]) => {
    const text = `${start.split(' ')[0]} ${words.flat().join('')}`;
    const verdict = verdictOf(text);
    expect(verdict.rule, verdict.reason).not.toBe('gate.internal-error');
    expect(verdictOf(text)).toEqual(verdict);
  });
  fc.assert(property, RUNS);
});
