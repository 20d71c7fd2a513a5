import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { createRedactor, redactArguments } from '../../../src/state/redaction/redact.ts';
import { modelHome } from '../../support/classifier.ts';

const PASSWORD = 'hunter22';
const PUBLISH = `twine upload -u a -p ${PASSWORD} dist/a`;

test('no file of the gate holds a password, and no prompt to a model does', async () => {
  const files = { 'project/release.sh': `${PUBLISH}\nfrobnicate\n`, 'project/notes.txt': 'unsaved' };
  const { home, project, setPolicy, setBehaviour, call } = modelHome('lenient', {}, files);
  setPolicy({}, { alerts: [{ type: 'command', command: ['true'] }] });
  const gate = createGate({ home });
  const unattended = (command: string) =>
    gate.decide({ tool: 'Bash', input: { command }, cwd: project }, { host: 'claude', session: 's2', attended: false });

  await call(`echo ${PASSWORD} | frobnicate login`);
  await call(`rabbitmqctl add_user bob ${PASSWORD}; rm notes.txt`);
  await call(`ldapsearch -w ${PASSWORD} -f ~/.ssh/id_ed25519; cat ~/.ssh/id_ed25519`);
  setBehaviour('strict');
  await unattended(PUBLISH);
  await unattended('bash release.sh');

  const stored = readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((name) => !name.startsWith('project') && statSync(join(home, name)).isFile())
    .map((name) => ({ name, text: readFileSync(join(home, name), 'utf8') }));
  const having = (text: string) => stored.flatMap((file) => (file.text.includes(text) ? file.name : []));
  expect(having(PASSWORD)).toEqual([]);
  for (const sink of ['ledger', 'approvals', 'alerts', 'pins', 'undo', 'requests.jsonl'])
    expect(having('[redacted]').join()).toContain(sink);
});

test.each([
  [['sshpass', '-p', 'two words', 'ssh', 'web'], 'sshpass -p [redacted] ssh web'],
  [['/usr/bin/mysql', "-pit's", 'app'], '/usr/bin/mysql -p[redacted] app'],
  [['bash', '-c', `echo ${PASSWORD} | sudo -S ls`], 'bash -c echo [redacted] | sudo -S ls'],
])('the process %j is shown without its password', (args, shown) => {
  expect(redactArguments(args, 1000)).toBe(shown);
});

test('any text can be redacted, and keeps what follows it', () => {
  const piece = fc.constantFrom(
    ...[
      'password',
      '=',
      ':',
      ' ',
      '"',
      "'",
      '\\',
      '\n',
      '$(',
      ')',
      '`',
      '|',
      '<<E',
      '-p',
      'mysql',
      'echo',
      'a1b2c3',
      '{ ',
      '<(',
    ],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const text = `${pieces.join('')}\n\nrm -rf ~/work`;
      expect(createRedactor().text(text, 8000).text).toContain('rm -rf ~/work');
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a long text loses the secrets at its ends, and the named ones between', () => {
  const filler = 'true\n'.repeat(12_000);
  const text = `sshpass -p first ssh a\n${filler}TOKEN=middle\n${filler}sshpass -p last ssh a`;
  expect(createRedactor().text(text, text.length).text).toBe(text.replace(/first|middle|last/g, '[redacted]'));
});
