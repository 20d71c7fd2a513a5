import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { examineClassifier } from '../../../src/app/doctor/classifier.ts';
import { examineKnownBad } from '../../../src/app/doctor/gate.ts';
import { examineRuntime } from '../../../src/app/doctor/machine.ts';
import { placeClassifier } from '../../../src/core/policy/classifier.ts';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { hookHome, POLICY, SETTINGS } from '../../support/hook.ts';
import { NOWHERE } from '../../support/judge.ts';
import { LIST, listHome } from '../../support/known-bad.ts';
import { scratchHome } from '../../support/scratch-home.ts';

/** Runs doctor, and gives the findings by topic, each as `status: text`. The host is a stand-in that only tells its version. */
function findings({ run, write }: ReturnType<typeof hookHome>, version = '2.1.358') {
  const claude = write('bin/claude', `#!/bin/sh\necho '${version} (Claude Code)'\n`);
  chmodSync(claude, 0o755);
  const { status, stdout } = run(['doctor', '--json'], { env: { PATH: dirname(claude) } });
  const all = JSON.parse(stdout).sections.flatMap((section) => section.findings);
  expect(status).toBe(all.some((finding) => finding.status === 'problem') ? 1 : 0);
  expect(all.filter((finding) => finding.status !== 'ok' && !finding.fix)).toEqual([]);
  return (topic: string) =>
    all.flatMap((finding) => (finding.topic === topic ? `${finding.status}: ${finding.text}` : [])).join('\n');
}

const BYPASS = { permissions: { defaultMode: 'bypassPermissions' } };
const PROJECT = `project/${SETTINGS}`;
const SANDBOXED = { sandbox: { enabled: true } };

// A run of doctor is slow, so each covers as many topics as do not bear on each other.
test.each([
  [
    'nothing set',
    {},
    {
      hook: /^ok: .*wired, in .*settings\.json/,
      'hooks-disabled': /^ok/,
      mode: /^ok: .*own default/,
      policy: /^ok/,
      'known-bad': /^warning: There is no/,
      approvals: /^ok/,
      ledger: /^ok/,
      sandbox: /^warning/,
      alerts: /^warning/,
    },
  ],
  [
    'careful settings',
    {
      [SETTINGS]: { ...BYPASS, ...SANDBOXED },
      [POLICY]: { unknown: 'ask', alerts: [{ type: 'desktop' }] },
      '.ssh/id_rsa.pub': '',
      '.ssh/known_hosts': '',
    },
    { mode: /^ok: .*bypassPermissions/, sandbox: /^ok/, alerts: /^ok/, credentials: /^ok/ },
  ],
  [
    'careless settings',
    {
      [SETTINGS]: { ...BYPASS, ...SANDBOXED },
      [PROJECT]: { disableAllHooks: true, sandbox: { enabled: false } },
      [POLICY]: { alerts: [{ type: 'desktop', events: ['floor'] }] },
      '.ssh/work': '',
      '.aws/credentials': '',
      'project/.env': '',
    },
    {
      'hooks-disabled': /^problem: .*project.* sets disableAllHooks/,
      mode: /^warning: .*bypassPermissions/,
      sandbox: /^warning/,
      alerts: /^warning/,
      credentials: /ssh, ~\/.aws\/credentials, .\/.env/,
    },
  ],
  [
    'a forbidden mode, a misnamed policy and a hook for alerts',
    {
      [SETTINGS]: { ...BYPASS, hooks: { Notification: [{ hooks: [{ type: 'command', command: 'beep' }] }] } },
      [POLICY]: { forbidModes: ['bypass'] },
      'project/.gatehouse/policy.json': {},
    },
    { mode: /^problem: .*forbids/, policy: /problem: .*policy\.json is not read/, alerts: /^ok/ },
  ],
  [
    'damaged files',
    {
      [PROJECT]: '{',
      [POLICY]: '{\n"denny": []}',
      [LIST]: 'damaged',
      '.local/state/gatehouse/grants/ab12.json': '{',
      '.local/state/gatehouse/ledger': '',
    },
    {
      settings: /^problem: .*settings\.json:1/,
      policy: /^problem: .*policy\.jsonc:2/,
      'known-bad': /^problem/,
      grants: /^warning: Grant ab12 allows nothing/,
      ledger: /^problem/,
    },
  ],
])('with %s', (_, files, expected) => {
  const home = hookHome(files);
  home.install();
  const found = findings(home);
  for (const [topic, pattern] of Object.entries(expected)) expect(found(topic), topic).toMatch(pattern);
});

test.each([
  ['2.1.1000', /^ok: .*2\.1\.1000/],
  ['2.1.99', /^warning: .*older/],
  ['', /^warning: .*unknown/],
])('version %j', (version, expected) => {
  expect(findings(hookHome(), version)('version')).toMatch(expected);
});

test('a hook that is missing, weakened or gone is a problem', () => {
  const home = hookHome();
  expect(home.run(['doctor']).stdout).toMatch(
    /problem +Claude Code is not wired\.\n +Fix: Run "gatehouse install claude"/,
  );
  home.install();
  const installed = home.read(SETTINGS);
  home.write(SETTINGS, installed.replace('"block"', '"continue"'));
  expect(findings(home)('hook')).toMatch(/^problem: .*altered for PreToolUse/);
  home.write(SETTINGS, installed.replaceAll('/dist/', '/gone/'));
  expect(findings(home)('hook')).toMatch(/^problem: .*\/gone\/\S+ is gone/);
});

test('the last call is a real one, never a canary', () => {
  const home = hookHome();
  home.install();
  home.run(['canary']);
  expect(findings(home)('last-call')).toMatch(/^warning: .*never/);
  home.hook(home.bash('ls'));
  expect(findings(home)('last-call')).toContain(home.ledger()[0].time);
});

test('a known-bad list grows old', () => {
  const { importFile, list } = listHome();
  importFile('team.csv', 'ecosystem,name\nnpm,left-trap\n');
  expect(examineKnownBad(list)).toMatchObject({ status: 'ok', text: expect.stringContaining('1 entry') });
  vi.useFakeTimers({ now: Date.now() + 9 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(examineKnownBad(list)).toMatchObject({ status: 'warning', text: expect.stringContaining('9 days ago') });
});

describe('the runtime', () => {
  const VIRTUAL = { 'proc/cpuinfo': 'model : 1\nflags : fpu hypervisor sse\n' };
  test.each([
    ['container', { '.dockerenv': '' }, {}],
    ['container', VIRTUAL, { KUBERNETES_SERVICE_HOST: 'api' }],
    ['virtual machine', VIRTUAL, {}],
    ['workstation', { ...VIRTUAL, 'proc/sys/kernel/osrelease': '5.15-microsoft-standard-WSL2' }, {}],
    ['workstation', { 'proc/cpuinfo': 'flags : fpu sse\n' }, {}],
  ])('is a %s with %j and %j', (kind, files, env) => {
    expect(examineRuntime(scratchHome(files).home, env).text).toContain(kind);
  });
});

test.each([
  [{ keyFile: 'gone.key' }, 'problem'],
  [{}, 'problem'],
  [{ keyVariable: 'MY_KEY' }, 'warning'],
  [{ url: 'http://localhost:11434/v1' }, 'ok'],
])('a model with %j is reported as %s', (settings, status) => {
  const classifier = { backend: 'openai', model: 'm', ...settings } as const;
  const policy = {
    ...DEFAULT_POLICY,
    classifier: placeClassifier(classifier, `${NOWHERE.home}/policy.jsonc`, NOWHERE),
  };
  expect(examineClassifier(policy).status).toBe(status);
});
