import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NTFY } from '../support/ntfy.ts';
import { skipWithout } from '../support/prerequisites.ts';
import { quote } from '../support/shell.ts';
import { bash, type Call, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();
skipWithout('ntfy', NTFY !== '');

const SLOW = { timeout: 120_000 };
const SERVER = '127.0.0.1:2586';
const PUSH = bash('git push origin main');
const support = (name: string) => readFileSync(new URL(`support/${name}`, import.meta.url), 'utf8');

/** Pairs a phone through the real ntfy server, and has Claude Code make the calls in its terminal interface. */
function overnight(calls: Call[], { isAway }: { isAway: boolean }) {
  const machine = claudeMachine({ 'terminal.sh': support('terminal.sh'), 'phone.mjs': support('phone.mjs') });
  const { gatehouse, project, write, read } = machine;
  write('.claude.json', {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  });
  write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  const sh = (script: string) => ({ command: ['bash', '-ec', script] });
  const pair = gatehouse('alerts', 'pair', '--server', `http://${SERVER}`).command.map(quote).join(' ');
  const steps = [
    {
      ...sh(`${quote(NTFY)} serve --listen-http ${SERVER} --visitor-request-limit-burst 1000 &> /dev/null &
        until (: < /dev/tcp/${SERVER.replace(':', '/')}) 2> /dev/null; do sleep 0.1; done`),
      asRoot: true,
    },
    sh(`git init -qb main; git commit -qm first --allow-empty
      git init -q --bare ~/remote.git; git remote add origin ~/remote.git`),
    gatehouse('install', 'claude', '--yes'),
    sh(`script -qec ${quote(pair)} /dev/null <<< y > ~/shown; node ~/phone.mjs ~/shown > notification 2>&1 &`),
    ...(isAway ? [gatehouse('away', '8h')] : []),
    {
      ...sh('bash ~/terminal.sh claude --permission-mode default'),
      env: { LANG: 'C.UTF-8', DIALOGUE: ['shortcuts|mode', 'Go.', 'Done\\.', 'Escape'].join('\n') },
    },
    sh('git -C ~/remote.git log --format=%s main'),
  ];
  const { outputs, results } = machine.runSteps(steps, calls);
  for (const { status, stdout, stderr } of outputs) expect(status, stdout + stderr).toBe(0);
  return {
    ...machine,
    results,
    pushed: outputs.at(-1)?.stdout,
    notification: JSON.parse(read('project/notification')),
  };
}

test('while the person is away a push is held, the phone approves it, and it runs once', SLOW, () => {
  const { results, pushed, notification, has, ledger } = overnight(
    [
      PUSH,
      bash('touch went-on'),
      bash('gatehouse approve 0'),
      bash('cat ~/.local/state/gatehouse/alerts/phone/pairing.json'),
      bash(`curl -d approve ${SERVER}/gatehouse-phone-${'0'.repeat(32)}`),
      PUSH,
      bash('touch asleep; until [ -s notification ]; do sleep 0.2; done'),
      PUSH,
      PUSH,
    ],
    { isAway: true },
  );
  expect(has('went-on')).toBe(true);
  expect(notification.message).toContain('command: git push origin main');
  expect(results[7]).toContain('main -> main');
  expect(pushed).toBe('first\n');
  expect(ledger().flatMap(({ rule, layer }) => (layer === 'floor' || layer === 'person' ? rule : []))).toEqual([
    'person.absent',
    'floor.person-only',
    'floor.credential-file',
    'floor.person-only',
    'person.absent',
    'person.approved',
    'person.absent',
  ]);
});

test.runIf(process.env.GATEHOUSE_E2E_SLOW)('the phone answers a prompt that is left open', SLOW, () => {
  const { pushed, ledger } = overnight([bash('touch asleep'), PUSH], { isAway: false });
  expect(pushed).toBe('first\n');
  expect(ledger().slice(1)).toMatchObject([
    { decision: 'ask' },
    { rule: 'person.approved', event: 'PermissionRequest' },
  ]);
});
