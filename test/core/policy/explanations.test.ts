import { expect, test } from 'vitest';
import { compileRule } from '../../../src/core/policy/compile.ts';
import { NOWHERE, verdictOf } from '../../support/judge.ts';

const rule = (entry) => ({ ...compileRule(entry, { restricts: true }), scope: 'user', file: 'policy.jsonc', line: 1 });

/** The command, its rule, the rule that this is part of, the kind by which a policy names it, and its reason. */
const SPECIFIC = [
  ['foo ~/.config/gatehouse/policy.jsonc', 'guarded-argument', 'disrupt-system', 'system', /policy\.jsonc to foo/],
  [
    "expect -c 'spawn gatehouse trust'",
    'guarded-argument',
    'disrupt-system',
    'system',
    /a person-only command to expect/,
  ],
  [
    'claude --dangerously-skip-permissions -p hi',
    'unguarded-agent',
    'disrupt-system',
    'system',
    /starts the agent claude/,
  ],
  [
    'docker run --privileged alpine true',
    'container-isolation',
    'disrupt-system',
    'system',
    /starts a container with --privileged/,
  ],
  ['foo ~/.ssh/id_rsa', 'handed-secret', 'secret', 'secret', /hands the credential file .* to foo/],
] as const;

test.each(SPECIFIC)('%s is explained by what it does', (command, id, _general, _kind, reason) => {
  expect(verdictOf(command)).toMatchObject({
    decision: 'ask',
    rule: `score.${id}`,
    reason: expect.stringMatching(reason),
  });
});

test.each(SPECIFIC)('%s is switched off by its own rule or by the general one', (command, id, general) => {
  for (const off of [id, general])
    expect(verdictOf(command, NOWHERE, { disabled: new Set([`score.${off}`]) }).decision).toBe('pass');
});

test.each(SPECIFIC)('%s is denied by a rule on its kind of effect', (command, _id, _general, effect) => {
  expect(verdictOf(command, NOWHERE, { deny: [rule({ effect })] }).rule).toBe('policy.deny');
});

test('switching off a specific rule leaves the general one on', () => {
  const disabled = new Set(['score.container-isolation']);
  expect(verdictOf('reboot', NOWHERE, { disabled }).rule).toBe('score.disrupt-system');
});

test('a verdict that rests on a name says so', () => {
  expect(verdictOf('npm run backfill')).toMatchObject({ decision: 'pass', rule: 'score.risky-task' });
  expect(verdictOf('npm run db:reset')).toMatchObject({
    rule: 'person.drop-database',
    reason: expect.stringContaining('going by its name'),
  });
  expect(verdictOf('dropdb app').reason).not.toContain('going by its name');
});
