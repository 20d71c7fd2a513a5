import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/core/policy/policy.ts';
import { render } from '../../src/core/render.ts';
import { unavailable, withRuling } from '../../src/gate/classifier/ruling.ts';
import { judge } from '../../src/gate/judge.ts';
import { createMachine } from '../../src/platform/machine.ts';
import { toRecord } from '../../src/state/ledger/record.ts';
import { refuserOf } from '../../src/state/ledger/refusals.ts';
import { NOWHERE } from '../support/judge.ts';
import { judged } from '../support/ledger-records.ts';
import { scratchHome } from '../support/scratch-home.ts';

const judgementOf = (command: string, site = NOWHERE) =>
  judge({ ...site, tool: 'Bash', input: { command } }, DEFAULT_POLICY, createMachine(site));

test('a verdict carries its deciding effect, the script that it came from, and who refused', () => {
  const { home, project } = scratchHome({ 'project/show.sh': 'ls\ncat ~/.ssh/id_rsa\n' });
  const { verdict } = judgementOf('pwd; sh show.sh', { ...NOWHERE, home, cwd: project, workspace: project });
  expect(verdict).toMatchObject({
    decision: 'deny',
    refusedBy: 'floor',
    effect: { kind: 'read', span: { start: 5, end: 15 }, invocation: { program: 'cat', file: `${project}/show.sh` } },
  });
});

test.each([
  ['sh show.sh', '# a\n\nif true; then\n  cat ~/.ssh/id_rsa\nfi\n', 4],
  ['. ./show.sh', 'ls\r\necho "$(cat ~/.ssh/id_rsa)"\n', 2],
  ['zsh show.sh', 'ls\nls\nsh -c "ls\ncat ~/.ssh/id_rsa"\n', 3],
  ['sh show.sh', 'show() {\n  cat ~/.ssh/id_rsa\n}\nshow\n', 4],
])('the reason for %s names the line in %j', (command, script, line) => {
  const { home, project } = scratchHome({ 'project/show.sh': script });
  const { verdict } = judgementOf(command, { ...NOWHERE, home, cwd: project, workspace: project });
  expect(render(verdict).reason).toContain(`show.sh:${line})`);
});

test("a model's ruling keeps the deciding effect", () => {
  const judgement = judgementOf('acme sync; acme sync-all');
  const effect = judgement.unsettled.at(-1);
  const verdict = withRuling({ ...judgement, verdict: { ...judgement.verdict, effect } }, unavailable('it is down'));
  expect(render(verdict)).toMatchObject({ refusedBy: 'gate', span: { start: 11, end: 24 } });
});

test.each([
  ['floor', 'floor.credential-file', 'floor'],
  ['floor', 'policy.deny', 'floor'],
  ['floor', 'sandbox.file', 'floor'],
  ['floor', 'gate.halted', 'gate'],
  ['classifier', 'classifier.unavailable', 'gate'],
  ['classifier', 'classifier.block', 'classifier'],
  ['classifier', 'host.denied', 'host'],
  ['person', 'person.absent', 'absent-person'],
  ['person', 'person.rejected', 'person'],
] as const)('a record without refusedBy, of layer %s and rule %s, was refused by %s', (layer, rule, refuser) => {
  expect(refuserOf(toRecord(judged('ls', { decision: 'deny', layer, rule })))).toBe(refuser);
  expect(refuserOf(toRecord(judged('ls', { decision: 'ask', layer, rule })))).toBeUndefined();
});

test('a record that names its refuser is believed, whatever its rule', () => {
  const record = toRecord(judged('ls', { decision: 'deny', layer: 'floor', rule: 'floor.new', refusedBy: 'host' }));
  expect(refuserOf(record)).toBe('host');
});
