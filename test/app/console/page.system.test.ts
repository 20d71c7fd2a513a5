import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page, Route } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { addGrant, newGrant } from '../../../src/state/approvals/grants.ts';
import { recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { openSession } from '../../../src/state/session/session.ts';
import { keepCalling, startUi, useChromium } from '../../support/console.ts';
import { judged } from '../../support/ledger-records.ts';
import { ABSENT, PRESENT, PUSH, personHome } from '../../support/person.ts';
import { EVENTUALLY, SYSTEM_PATH } from '../../support/scratch-home.ts';

const visit = useChromium();

const shows = (where: Locator, text: string) =>
  expect.poll(async () => (await where.allTextContents()).join('\n'), EVENTUALLY).toContain(text);
const press = (where: Page | Locator, name: string | RegExp) =>
  where.getByRole('button', { name, exact: true }).first().press('Enter');

const button = (where: Page | Locator, name: string | RegExp) => where.getByRole('button', { name, exact: true });
const goTo = (page: Page, name: string) => page.getByRole('link', { name }).click();
const LEDGER = '.local/state/gatehouse/ledger/00000001.jsonl';

async function confirm(where: Page | Locator, name: string) {
  await button(where, name).and(where.locator('[aria-disabled=false]')).first().press('Enter');
  await button(where.getByRole('dialog'), name).click();
}

/** Opens a view of the console while calls keep arriving. */
async function busyConsole(person: ReturnType<typeof personHome>, view: string) {
  const ui = await startUi(person);
  const page = await visit(ui.link);
  keepCalling(person.home);
  await goTo(page, view);
  return { ui, page };
}

/** Whether a part is what a click at its middle would reach. */
const isInSight = (part: Locator) =>
  part.evaluate((element) => {
    const { x, y, width, height } = element.getClientRects()[0];
    return element.contains(element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
  });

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
  expect(await page.getByLabel('Search calls').inputValue()).toBe('');
  await press(page, /^Rule floor/);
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
  person.write(LEDGER, lines.join(''));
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
  for (const view of ['Activity', 'Approvals', 'Grants', 'Processes']) {
    await goTo(page, view);
    await shows(page.locator('main .card:not(.calls)'), '<img src=x onerror=alert(1)>\\u202e\\u001b[2J\\u200b');
    expect(await page.locator('main').textContent()).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(await page.locator('main img').count()).toBe(0);
  }
});

test('an answer goes to one card, which stays in its place and can be changed', async () => {
  const person = personHome();
  const commands = ['a', 'b', 'c'].map((branch) => `git push --force origin ${branch}`) as [string, string, string];
  const ids = commands.map((command) => person.call(command).id);
  const { page } = await busyConsole(person, 'Approvals');
  const [first, second, third] = ids.map((id) => page.getByRole('article', { name: `Call ${id}` })) as [
    Locator,
    Locator,
    Locator,
  ];
  await page.setViewportSize({ width: 1440, height: 2400 });
  const places = () => Promise.all([first, second, third].map((card) => button(card, 'Reject').boundingBox()));
  const before = await places();

  person.call(commands[0]);
  await button(first, 'Reject').dblclick();
  await shows(first.getByRole('status'), 'Rejected');
  expect(await page.locator(':focus').textContent()).toBe('Reject');
  expect(person.json('pending').map(({ id }) => id)).toEqual(ids.slice(1));

  await button(first, 'Approve').dblclick();
  await page.keyboard.press('Enter');
  await button(page.getByRole('dialog'), 'Approve').dblclick();
  await expect.poll(() => first.getByRole('status').textContent(), EVENTUALLY).toMatch(/^Approved/);
  expect(await first.locator(':focus').textContent()).toBe('Approve');
  expect([person.call(commands[0]).decision, person.call(commands[1]).decision]).toEqual(['allow', 'deny']);

  await press(second, 'Approve');
  person.run(['reject', `${ids[1]}`]);
  await shows(page.getByRole('dialog'), 'changed elsewhere');
  await button(page.getByRole('dialog'), 'Approve').click({ force: true });
  await page.keyboard.press('Escape');
  await shows(first.getByRole('status'), 'finished');
  expect(person.call(commands[1]).reason).toContain('rejected');

  await page.route('**/api/answer', (route) => route.abort());
  await confirm(third, 'Approve');
  await shows(third.getByRole('status'), 'That failed');
  expect(await places()).toEqual(before);
  expect(person.json('pending').map(({ id }) => id)).toEqual([ids[2]]);
  await press(page, 'Clear finished');
  await first.waitFor({ state: 'detached' });
});

test("cards show a tool's arguments, and a call at the host's prompt cannot be answered", async () => {
  const person = personHome({ ask: ['mcp__tracker__delete_issue'] });
  for (const issue of [7, 8])
    person.call('', ABSENT, { tool_name: 'mcp__tracker__delete_issue', tool_input: { issue } });
  person.call(PUSH, PRESENT);
  const { page } = await busyConsole(person, 'Approvals');
  await expect.poll(() => page.locator('.argument').allTextContents(), EVENTUALLY).toEqual(['issue7', 'issue8']);
  const prompted = page.getByRole('article').filter({ hasText: "agent's own prompt" });
  expect([await prompted.count(), await prompted.locator('.actions [aria-disabled=false]').count()]).toEqual([1, 0]);

  await press(page, 'Go away');
  await shows(page.getByRole('banner'), 'Away until');
  expect(person.call(`${PUSH}-2`, PRESENT).decision).toBe('deny');
  await button(page, 'I am back').click();
  await shows(page.getByRole('region', { name: 'Away mode' }), 'not away');
  expect(person.call(`${PUSH}-3`, PRESENT).decision).toBe('ask');
});

test('"Allow this from now on" previews and makes the narrowest grant, which can be revoked', async () => {
  const person = personHome({ unknown: 'ask' });
  for (const command of ['zork sync', 'zork one; zork two']) person.call(command);
  const { page } = await busyConsole(person, 'Approvals');
  const [card, dialog, allow] = [page.getByRole('article'), page.getByRole('dialog'), 'Allow this from now on'];
  await press(card.last().filter({ hasText: 'zork two' }), allow);
  await shows(dialog, 'No narrow grant');
  await page.keyboard.press('Escape');
  await press(card.first(), allow);
  await shows(dialog, 'Bash(zork sync)');
  await shows(dialog, 'Would now be allowedzork sync');
  expect(person.json('grants')).toEqual([]);
  await button(dialog, allow).dblclick();
  await shows(card.first(), 'Granted');
  expect(['zork sync', 'zork sync --all'].map((each) => person.call(each).decision)).toEqual(['allow', 'deny']);

  await goTo(page, 'Grants');
  await confirm(page, 'Revoke');
  await shows(page.getByRole('status'), 'Revoked');
  expect(person.json('grants')).toEqual([]);
});

test('a halted session keeps its card and its own halt, and its frozen process can be woken or ended', async () => {
  const person = personHome();
  const session = randomUUID();
  const call = () => person.call('ls', ABSENT, { session_id: session });
  call();
  for (let n = 0; n < 11; n++) openSession(person.home, `newer-${n}`, person.project);
  const env = { PATH: SYSTEM_PATH, CLAUDE_CODE_SESSION_ID: session };
  const job = spawn('sleep', ['600'], { env, detached: true, stdio: 'ignore' });
  onTestFinished(() => void job.kill('SIGKILL'));
  const ended = once(job, 'exit');
  person.run(['halt', session, '--freeze']);
  const { page } = await busyConsole(person, 'Processes');
  const [card, dialog] = [page.getByRole('article', { name: session }), page.getByRole('dialog')];
  await press(card, 'Resume');
  await shows(dialog, `will run again:${job.pid}  sleep 600`);
  await page.keyboard.press('Escape');
  await confirm(card, 'End processes');
  await shows(card.getByRole('status'), 'Ended 1 of 1 process');
  expect(await ended).toEqual([null, 'SIGKILL']);

  await confirm(page, 'Halt all');
  await shows(page.getByRole('status'), 'Ended 0');
  expect(person.call('ls').rule).toBe('gate.halted');
  await press(page, 'Resume all');
  await shows(dialog, `stay halted:project, session ${session}`);
  await press(dialog, 'Resume all');
  await shows(page.getByRole('status'), 'lifted');
  expect([person.call('ls').decision, call().rule]).toEqual(['allow', 'gate.halted']);

  await page.reload();
  await confirm(card, 'Resume');
  await shows(card.getByRole('status'), 'lifted');
  expect(call().decision).toBe('allow');
  await confirm(card, 'Halt');
  await shows(card.getByRole('status'), 'Halted');
  expect(call().rule).toBe('gate.halted');
});

test('a tried command is judged in the folder that was meant, and neither run nor recorded', async () => {
  const person = personHome({}, { 'project/package.json': { scripts: { test: 'vitest' } } });
  const { page } = await busyConsole(person, 'Try a command');
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect.poll(() => page.getByLabel('Folder').inputValue(), EVENTUALLY).toBe(person.project);
  await page.getByLabel('Command').press('Enter');
  await shows(page.locator('form'), 'Give a command');
  const [{ rule }] = person.json('check', 'npm test', '--cwd', person.project);
  for (const [index, folder] of ['~/project', '.', ` ${person.project} `, '$HOME/project/'].entries()) {
    await page.getByLabel('Command').fill(`npm test # ${index}`);
    await page.getByLabel('Folder').fill(folder);
    await page.keyboard.press('Enter');
    await shows(verdict.locator('.explanation'), `# ${index}Folder${person.project}Effects`);
    expect(await verdict.locator('.decided-by code').textContent()).toBe(rule);
  }
  await page.getByLabel('Command').fill(`touch marker; ${PUSH}`);
  await shows(verdict, 'since edited');
  await page.keyboard.press('Enter');
  await shows(page.locator('mark.ask'), PUSH);
  expect(() => person.read('project/marker')).toThrow('ENOENT');
  expect(person.read(LEDGER)).not.toContain('marker');
});

test('a slow check shows that it runs, and does not replace a later verdict', async () => {
  const { page } = await busyConsole(personHome(), 'Try a command');
  const verdict = page.getByRole('region', { name: 'Verdict' });
  const slow = new Promise<Route>((resolve) => page.route('**/api/check', resolve, { times: 1 }));
  await page.getByLabel('Command').fill('ls');
  await page.keyboard.press('Enter');
  await shows(verdict, 'Checking…Callls');
  const held = await slow;
  await page.getByLabel('Command').fill('cat ~/.ssh/id_ed25519');
  await page.keyboard.press('Enter');
  await shows(verdict.locator('.decided-by'), 'deny');
  await Promise.all([page.waitForEvent('requestfinished', (sent) => sent.url().endsWith('check')), held.continue()]);
  for (const view of ['Grants', 'Try a command']) await goTo(page, view);
  await shows(verdict.locator('.decided-by'), 'deny');
});

test('the place survives new calls, another view, Back, a reload, a second tab and a spent link', async () => {
  const person = personHome();
  for (let n = 0; n < 150; n++) recordVerdict(person.home, judged(`stat early-${n}`));
  const { ui, page } = await busyConsole(person, 'Activity');
  await page.getByLabel('Search calls').fill('stat');
  await page.getByLabel('Decision').selectOption('allow');
  const row = button(page, /stat early-100\b/);
  await row.click();
  const place = await row.boundingBox();
  await button(page, /^\d+ new$/).waitFor();
  expect(await row.boundingBox()).toEqual(place);

  async function isAtPlace(tab: Page) {
    await shows(tab.getByRole('region', { name: 'Verdict' }), 'stat early-100');
    expect(await isInSight(tab.locator('.timeline [aria-current=true]'))).toBe(true);
    expect([await tab.getByLabel('Search calls').inputValue(), await tab.getByLabel('Decision').inputValue()]).toEqual([
      'stat',
      'allow',
    ]);
  }
  for (const view of ['Approvals', 'Activity']) await goTo(page, view);
  await isAtPlace(page);
  await page.goBack();
  await page.getByText('No call is waiting').waitFor();
  await page.goBack();
  await isAtPlace(page);
  const address = page.url();
  await Promise.all([page.waitForResponse('**/api/open'), page.goto(ui.link)]);
  await isAtPlace(page);
  expect(page.url()).toBe(address);

  const worker = await page.context().newCDPSession(page);
  await worker.send('ServiceWorker.enable');
  await worker.send('ServiceWorker.stopAllWorkers');
  await page.reload();
  await isAtPlace(page);
  await page.goto('about:blank');
  await page.goBack();
  await isAtPlace(page);
  const tab = await page.context().newPage();
  await tab.goto(address);
  await isAtPlace(tab);

  await button(page, /^\d+ new$/).click();
  await shows(page.getByRole('region', { name: 'Verdict' }), 'stat later-');
  await page.getByRole('list', { name: 'Calls' }).hover();
  await page.mouse.wheel(0, 300);
  await button(page, /^\d+ new$/).waitFor();
});

test('counts are exact with many sessions, pages turn once, and damage is told', async () => {
  const person = personHome();
  const lines = Array.from({ length: 2412 }, (_, n) =>
    JSON.stringify(toRecord(judged(`echo ${n}`, { layer: 'grant' }, { session: `s${Math.floor(n / 20)}` }))),
  );
  person.write(LEDGER, `${lines.join('\n')}\n`);
  appendFileSync(join(person.home, LEDGER), 'damaged\n');
  const { ui, page } = await busyConsole(person, 'Activity');
  const sessions = page.getByRole('region', { name: 'Sessions' });
  await shows(sessions, '123 sessions, 123 live');
  await shows(page.getByRole('region', { name: 'Calls by layer' }), 'grant 2,412');
  await shows(page.getByRole('region', { name: 'Timeline' }), '1 damaged line');
  await button(page, 'Older').dblclick();
  await shows(page.locator('footer .quiet'), '2 of ');
  expect(page.url()).toContain('page=2');

  await sessions.hover();
  const order = () => sessions.locator('small:first-of-type').allTextContents();
  const before = await order();
  recordVerdict(person.home, judged('ls', {}, { session: 's60' }));
  await shows(sessions, 's6021 calls');
  expect(await order()).toEqual(before);
  await page.goto(`${ui.origin}/#?session=s0`);
  await shows(sessions.locator('[aria-pressed=true]'), 's020 calls');
});

test.each([390, 960, 1440])("at %i px, a long command's reason and marked part are in sight", async (width) => {
  const person = personHome();
  for (const last of ['cat ~/.ssh/id_ed25519', PUSH]) person.call(`${'ls\n'.repeat(72)}${last}`);
  const { page } = await busyConsole(person, 'Activity');
  await page.setViewportSize({ width, height: 800 });
  const row = button(page, /person\./).filter({ has: page.locator('time') });
  await row.click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await shows(verdict.locator('mark'), PUSH);
  const parts = [verdict.locator('mark'), verdict.getByText('Why'), ...(await page.getByRole('link').all())];
  expect(await Promise.all(parts.map(isInSight))).not.toContain(false);
  await expect.poll(() => isInSight(row), EVENTUALLY).toBe(true);
  expect((await row.locator('code').boundingBox())?.width).toBeGreaterThan(250);
  const badges = await verdict.locator('.badge').evaluateAll((all) => all.map(({ clientHeight }) => clientHeight));
  expect(new Set(badges).size).toBe(1);

  await verdict.evaluate((pane) => pane.scrollTo(0, 500));
  await row.press('ArrowDown');
  await shows(verdict.locator('mark'), 'id_ed25519');
  expect(await isInSight(verdict.getByText('Why'))).toBe(true);
});

test('the page follows the colour scheme, stores no secret, and says when it is locked or cut off', async () => {
  const ui = await startUi(personHome());
  const page = await visit(ui.link);
  await page.getByText('No calls yet').waitFor();
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
  const kept = await page.evaluate('[location.hash, window.name, history.state, sessionStorage.length]');
  expect(kept).toEqual(['', '', null, 0]);
  expect(await page.context().storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });

  const second = await visit(ui.link);
  await second.getByText('The console is locked').waitFor();
  await second.goto(await ui.newLink());
  await page.getByText('The console is locked').waitFor();
  await second.getByText('No calls yet').waitFor();
  await ui.stop();
  await shows(second.getByRole('alert'), 'does not answer');
});
