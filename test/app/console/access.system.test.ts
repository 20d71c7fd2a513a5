import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { processTable } from '../../../src/platform/processes/table.ts';
import { addGrant, newGrant } from '../../../src/state/approvals/grants.ts';
import { startUi } from '../../support/console.ts';
import { POLICY } from '../../support/hook.ts';
import { PUSH, personHome } from '../../support/person.ts';
import { EVENTUALLY } from '../../support/scratch-home.ts';

const bearer = (secret: string) => ({ Authorization: `Bearer ${secret}` });
const codeOf = (link: string) => new URL(link).hash.slice(1);

async function openConsole() {
  const person = personHome();
  const { id } = person.call(PUSH);
  const ui = await startUi(person);
  const open = (link: string) => ui.send('/api/open', {}, bearer(codeOf(link)));
  const { token } = JSON.parse((await open(ui.link)).body);
  return { person, ui, open, token, approval: { key: id, state: 'approved' } };
}

test('without the secret, or with a wrong Host or Origin, nothing is read or changed', async () => {
  const { person, ui, token, approval } = await openConsole();
  const grant = newGrant({ subject: 'Bash(bd *)', readOnly: false, secrets: false, scope: { kind: 'always' } });
  addGrant(person.home, grant);
  person.write(POLICY, { unknown: 'ask' });
  const held = person.call('zork sync').id;
  const routes: [string, object?][] = [
    ['activity'],
    [`verdicts/${person.ledger()[0].id}`],
    ['pending'],
    ['grants'],
    ['processes'],
    ['site'],
    ['check', { command: 'ls', cwd: person.project }],
    [`offers/${held}`],
    ['grant', { key: held, allows: 'Bash(zork sync)' }],
    ['away', { hours: 0 }],
    ['answer', approval],
    ['revoke', { id: grant.id }],
    ['halt', { session: grant.id }],
    ['resume', { session: grant.id }],
  ];
  const right = bearer(token);
  const strangers: [number, Record<string, string>][] = [
    [401, {}],
    [401, bearer('0'.repeat(token.length))],
    [401, bearer(token.slice(0, -1))],
    [401, bearer(codeOf(ui.link))],
    [401, { Cookie: `token=${token}` }],
    [403, { ...right, Host: `rebound.example:${ui.port}` }],
    [403, { ...right, Host: '127.0.0.1' }],
    [403, { ...right, Origin: 'https://other.example' }],
    [403, { ...right, Origin: `${ui.origin}0` }],
    [403, { ...right, Origin: 'null' }],
  ];
  for (const [path, body] of routes) {
    for (const [status, headers] of strangers) {
      const reply = await ui.send(`/api/${path}`, body, headers);
      expect([reply.status, Object.keys(JSON.parse(reply.body))], path).toEqual([status, ['error']]);
    }
    if (body) expect((await ui.send(`/api/${path}`, body, { ...right, Origin: undefined })).status).toBe(403);
  }
  expect(person.json('grants')).toHaveLength(1);
  expect(person.call(PUSH)).toMatchObject({ decision: 'deny', id: approval.key });

  for (const [path, body] of routes) expect((await ui.send(`/api/${path}`, body, right)).status, path).toBe(200);
  expect(person.call(PUSH).decision).toBe('allow');
});

test('a link works once, and opening the next locks the first page out', async () => {
  const { ui, open, token } = await openConsole();
  expect((await open(ui.link)).status).toBe(401);
  await expect.poll(ui.shown, EVENTUALLY).toContain('The link was opened');
  const [unused, next] = [await ui.newLink(), await ui.newLink()];
  expect((await open(unused)).status).toBe(401);
  expect((await ui.send('/api/open', {}, {})).status).toBe(401);
  expect((await ui.send('/api/pending', undefined, bearer(token))).status).toBe(200);
  expect((await open(next)).status).toBe(200);
  expect((await ui.send('/api/pending', undefined, bearer(token))).status).toBe(401);
});

test('no file, argument list or part of the page holds a secret', async () => {
  const { person, ui, token, approval } = await openConsole();
  await ui.send('/api/answer', { ...approval, state: 'rejected' }, bearer(token));
  const files = readdirSync(person.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const page = await Promise.all(['/', '/main.js', '/keeper.js'].map((path) => ui.send(path, undefined, {})));
  const exposed = [
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')),
    person.spawn('ps', ['-Awwo', 'args']).stdout,
    ...page.map(({ body }) => body),
  ].join('\n');
  expect([PUSH, 'gatehouse.cjs ui'].map((known) => exposed.includes(known))).toEqual([true, true]);
  expect([token, codeOf(ui.link)].map((secret) => exposed.includes(secret))).toEqual([false, false]);
  expect(page[0]?.headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
});

test('it listens on loopback alone, also after the signal that opens a debugger', async () => {
  const { ui } = await openConsole();
  process.kill(ui.pid, 'SIGUSR1');
  await ui.newLink();
  const listening = (await processTable.connections(ui.pid)).filter(({ remote }) => !remote);
  expect(listening).toEqual([{ protocol: 'tcp', local: `127.0.0.1:${ui.port}` }]);
});

test('an answer does not overturn one from the terminal, and a vague request changes nothing', async () => {
  const { person, ui, token, approval } = await openConsole();
  person.run(['reject', `${approval.key}`]);
  const late = await ui.send('/api/answer', approval, bearer(token));
  expect(late).toMatchObject({ status: 400, body: expect.stringContaining('answered in the meantime') });
  expect((await ui.send('/api/halt', {}, bearer(token))).status).toBe(400);
  expect([person.call(PUSH).decision, person.call('ls').decision]).toEqual(['deny', 'allow']);
});

test('it needs a terminal and a free port, and an agent may not start it', async () => {
  const { person, ui } = await openConsole();
  expect(person.run(['ui'])).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('a terminal') });
  expect(person.runOnTerminal(['ui', '--port', ui.port]).stdout).toContain(`Port ${ui.port} cannot be used`);
  expect(person.run(['ui', '--port', '70000']).stderr).toContain('Give 0 to 65535');
  for (const command of ['gatehouse ui', 'script -qc "gatehouse ui" /dev/null']) {
    expect(person.json('check', command)).toMatchObject([{ decision: 'deny', layer: 'floor' }]);
  }
});
