import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Locator, Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { addGrant, newGrant } from '../../../src/state/approvals/grants.ts';
import { recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { startUi, useChromium } from '../../support/console.ts';
import { judged } from '../../support/ledger-records.ts';
import { ABSENT, PUSH, personHome } from '../../support/person.ts';
import { EVENTUALLY, SYSTEM_PATH } from '../../support/scratch-home.ts';

const visit = useChromium();

const shows = (where: Locator, text: string) =>
  expect.poll(async () => (await where.allTextContents()).join('\n'), EVENTUALLY).toContain(text);
const press = (where: Page | Locator, name: string | RegExp) =>
  where.getByRole('button', { name, exact: true }).first().press('Enter');

async function confirm(page: Page, name: string) {
  await press(page, name);
  await press(page.getByRole('dialog'), name);
}

test('the timeline follows the ledger, and is filtered, paged and read by keyboard', async () => {
  const person = personHome();
  for (let n = 0; n < 101; n++) recordVerdict(person.home, judged(`echo ${n}`));
  const page = await visit((await startUi(person)).link);
  const [calls, verdict] = [page.getByRole('list', { name: 'Calls' }), page.getByRole('region', { name: 'Verdict' })];
  await shows(page.getByRole('region', { name: 'Calls by layer' }), '101 calls');

  person.call('ls && cat ~/.ssh/id_ed25519');
  await shows(verdict.locator('mark'), 'id_ed25519');
  expect(await verdict.locator('mark').textContent()).not.toContain('ls &&');
  await press(verdict, /^allow/);
  await expect.poll(() => verdict.locator('mark').textContent(), EVENTUALLY).toBe('ls');

  await page.getByLabel('Period').focus();
  for (const key of ['Tab', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
  await shows(verdict.locator('pre'), 'echo 99');
  await press(page, 'Older');
  await expect.poll(() => calls.locator('code').allTextContents(), EVENTUALLY).toEqual(['echo 1', 'echo 0']);
  await press(page.getByRole('region', { name: 'Top rules' }), /^floor/);
  await expect.poll(() => calls.locator('.badge').allTextContents(), EVENTUALLY).toEqual(['deny']);
  await page.getByLabel('Search calls').clear();
  await page.getByLabel('Period').focus();
  await page.keyboard.type('/echo 77');
  await expect.poll(() => calls.locator('code').allTextContents(), EVENTUALLY).toEqual(['echo 77']);
  await page.getByRole('button', { name: /^All sessions/ }).focus();
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await page.getByText('No calls match').waitFor();
});

test('the timeline names each earlier day once', async () => {
  const person = personHome();
  const times = ['2020-03-01T12:00:00Z', '2020-03-05T12:00:00Z', '2020-03-05T12:00:01Z', new Date().toISOString()];
  const lines = times.map((time) => `${JSON.stringify({ ...toRecord(judged('ls')), time })}\n`);
  person.write('.local/state/gatehouse/ledger/00000001.jsonl', lines.join(''));
  const page = await visit((await startUi(person)).link);
  await expect.poll(() => page.getByRole('list', { name: 'Calls' }).getByRole('heading').count(), EVENTUALLY).toBe(2);
});

test('markup stays text, and control and direction characters are shown, in every view', async () => {
  const person = personHome();
  const odd = '<img src=x onerror=alert(1)>\u202e\u001b[2J\u200b';
  person.call(`${PUSH} && echo '${odd}'`, ABSENT, { session_id: `\u202e${odd}` });
  const scope = { kind: 'always' } as const;
  addGrant(person.home, newGrant({ subject: 'Bash(bd *)', readOnly: false, secrets: false, scope, note: odd }));
  const page = await visit((await startUi(person)).link);
  for (const view of ['Activity', /^Approvals/, 'Grants', 'Processes']) {
    await press(page, view);
    await shows(page.locator('main .card:not(.calls)'), '<img src=x onerror=alert(1)>\\u202e\\u001b[2J\\u200b');
    expect(await page.locator('main').textContent()).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(await page.locator('main img').count()).toBe(0);
  }
});

test('a call is approved for one run, or rejected, and a grant is revoked', async () => {
  const person = personHome();
  person.call(PUSH);
  person.agree('grant', 'bd *', '--always');
  const page = await visit((await startUi(person)).link);
  await press(page, /^Approvals/);
  await press(page, 'Approve');
  await shows(page.getByRole('dialog'), PUSH);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  expect(person.json('pending'), 'a second Enter agrees to nothing').toHaveLength(1);
  await confirm(page, 'Approve');
  await shows(page.getByRole('status'), 'Approved');
  await page.getByText('No call is waiting').waitFor();
  expect([person.call(PUSH).decision, person.call(PUSH).decision]).toEqual(['allow', 'deny']);
  await press(page, 'Reject');
  await shows(page.getByRole('status'), 'Rejected');
  expect(person.call(PUSH).reason).toContain('rejected');

  await press(page, 'Grants');
  await confirm(page, 'Revoke');
  await page.getByText('There are no grants').waitFor();
  expect(person.json('grants')).toEqual([]);
});

test("halt ends a session's process and denies its calls, until it is resumed", async () => {
  const person = personHome();
  const session = randomUUID();
  const call = () => person.call('ls', ABSENT, { session_id: session });
  call();
  const env = { PATH: SYSTEM_PATH, CLAUDE_CODE_SESSION_ID: session };
  const job = spawn('sleep', ['120'], { env, detached: true, stdio: 'ignore' });
  onTestFinished(() => void job.kill('SIGKILL'));
  const ended = once(job, 'exit');
  const page = await visit((await startUi(person)).link);
  await press(page, 'Processes');
  await shows(page.getByRole('article'), 'sleep 120');
  await confirm(page, 'Halt');
  await shows(page.getByRole('status'), 'Ended 1 of 1 process');
  expect(await ended).toEqual([null, 'SIGKILL']);
  expect(call().rule).toBe('gate.halted');
  await confirm(page, 'Resume');
  await shows(page.getByRole('status'), 'lifted');
  expect(call().decision).toBe('allow');

  await confirm(page, 'Halt all');
  await shows(page.getByRole('status'), 'Halted');
  expect(person.call('ls').rule).toBe('gate.halted');
});

test('a tried command is explained, and neither run nor recorded', async () => {
  const person = personHome();
  const page = await visit((await startUi(person)).link);
  await press(page, 'Try a command');
  await expect.poll(() => page.getByLabel('Folder').inputValue(), EVENTUALLY).toBe(person.project);
  await page.getByLabel('Command').fill(`touch marker; ${PUSH}`);
  await page.keyboard.press('Enter');
  await shows(page.locator('mark.ask'), PUSH);
  expect(() => person.read('project/marker')).toThrow('ENOENT');
  expect(person.ledger()).toEqual([]);
});

test('the page follows the colour scheme, stores no secret, and says when it is locked or cut off', async () => {
  const ui = await startUi(personHome());
  const page = await visit(ui.link);
  await page.getByText('No calls yet').waitFor();
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
  const kept = await page.evaluate('[location.hash, document.cookie, localStorage.length, sessionStorage.length]');
  expect(kept).toEqual(['', '', 0, 0]);

  await page.reload();
  await page.getByText('The console is locked').waitFor();
  await page.goto(await ui.newLink());
  await page.getByText('No calls yet').waitFor();
  const second = await visit(await ui.newLink());
  await page.getByText('The console is locked').waitFor();
  await second.getByText('No calls yet').waitFor();
  await ui.stop();
  await shows(second.getByRole('status'), 'does not answer');
});
