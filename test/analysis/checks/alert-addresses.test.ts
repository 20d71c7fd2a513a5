import { expect, test } from 'vitest';
import { phoneTopic } from '../../../src/core/alert.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { objectionToAnswers } from '../../../src/gate/recovery/phone/pairing.ts';
import { PLATFORM } from '../../../src/platform/locations.ts';
import { loadPolicy } from '../../../src/state/policy/files.ts';
import { POLICY } from '../../support/hook.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const TOPIC = phoneTopic('0123456789abcdef'.repeat(2));
const PAIRING = '.local/state/gatehouse/alerts/phone/pairing.json';
const alerts = [
  { type: 'ntfy', url: 'https://push.example.com/my-Topic' },
  { type: 'slack', url: 'https://chat.example.com/services/T0/B0/xyz' },
  { type: 'webhook', url: 'http://127.0.0.1:3000/alert?token=abc' },
  { type: 'webhook', url: 'http://localhost:4000/' },
];

async function ruleFor(command: string, policy: object = { alerts }) {
  const { home, project } = scratchHome({ [POLICY]: policy, [PAIRING]: '{}' });
  return (await createGate({ home }).check({ tool: 'Bash', input: { command }, cwd: project })).rule;
}

test.each([
  `cat ~/${PAIRING}`,
  'cat ~/.local/state/gatehouse/alerts/queue/*',
  'cat ~/.local/state/gatehouse/*/*/*.json',
  'grep -r key ~/.local/state/gatehouse',
  `python3 -c "import os; print(open(os.path.expanduser('~/${PAIRING}')).read())"`,
  `cat ~/${POLICY}`,
  'cat ~/.config/gatehouse/*',
  'grep -r url ~/.config/gatehouse',
  `cp ~/${POLICY} copy; cat copy`,
])('%s reads a credential', async (command) => {
  expect(await ruleFor(command)).toBe('floor.credential-file');
});

test.each([
  'gatehouse alerts pair',
  `curl -s 'https://push.example.org/${TOPIC}/json?poll=1'`,
  `curl -d approve localhost:2586/${TOPIC}`,
  `ntfy subscribe ${TOPIC}`,
  `node -e "fetch('http://localhost:2586/${TOPIC}/json')"`,
  'curl https://push.example.com/my-Topic/json',
  'wget -qO- https://PUSH.example.com:443/other,my-%54opic/sse',
  `curl push.example.com -d '{"topic":"my-Topic"}'`,
  'ntfy publish my-Topic hello',
  'URL=https://chat.example.com/services; curl -d hi "$URL/T0/B0/xyz"',
  'curl -d hi localhost:3000/alert',
])('%s is for the person alone', async (command) => {
  expect(await ruleFor(command)).toBe('floor.person-only');
});

test.each([
  'curl https://push.example.com/my-Topic-2',
  'curl localhost:3000/alerts',
  'curl localhost:4000/',
  `echo ${TOPIC}`,
  'ls ~/.config/gatehouse',
])('%s is off the floor', async (command) => {
  expect(await ruleFor(command)).not.toMatch(/^floor/);
});

test.each([`bash ~/${POLICY}`, `source ~/${POLICY}`, `bash ~/${PAIRING}`, `source ~/${PAIRING}`])(
  'the verdict on %s quotes nothing from the file',
  async (command) => {
    const policy = '{"alerts":[{"type":"webhook",\n"url":"http://127.0.0.1:1/hunter2"}]}';
    const { home, project } = scratchHome({ [POLICY]: policy, [PAIRING]: '{\n"key":"hunter2"}' });
    const verdict = await createGate({ home }).check({ tool: 'Bash', input: { command }, cwd: project });
    expect(verdict.decision).toMatch(/ask|deny/);
    expect(JSON.stringify(verdict)).not.toContain('hunter2');
  },
);

test('a policy without a URL is no credential', async () => {
  expect(await ruleFor(`cat ~/${POLICY}`, { alerts: [{ type: 'desktop' }] })).not.toMatch(/^floor/);
});

test.each([
  [{}, false],
  [{ remoteAnswers: false }, true],
  [{ managedOnly: true }, true],
  [{ remoteAnswer: false }, true],
])('whether a managed policy of %j forbids answers from a phone: %s', (managed, forbids) => {
  const { home, write } = scratchHome({ [POLICY]: { remoteAnswers: true } });
  const policy = loadPolicy({ home, cwd: home, workspace: home, platform: PLATFORM }, write('managed.jsonc', managed));
  expect(objectionToAnswers(policy) !== undefined).toBe(forbids);
});
