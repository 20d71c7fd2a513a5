import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { claudeAdapter } from '../../../src/adapters/hosts/claude/adapter.ts';
import { answerHook } from '../../../src/adapters/hosts/hook.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { answerRequest, pendingRequests } from '../../../src/gate/person/answers.ts';
import { deliverQueued } from '../../../src/gate/recovery/alerts/deliver.ts';
import { takeAnswer } from '../../../src/gate/recovery/phone/answer.ts';
import { sign } from '../../../src/gate/recovery/phone/buttons.ts';
import { listen } from '../../../src/gate/recovery/phone/listen.ts';
import { answerableRequests, sendOffers } from '../../../src/gate/recovery/phone/offers.ts';
import {
  forgetPairing,
  listenerLock,
  type Pairing,
  readExchange,
  readPairing,
  saveOffer,
  savePairing,
} from '../../../src/state/alerts/phone.ts';
import { listPrompts } from '../../../src/state/alerts/prompts.ts';
import { isHalted, markHalted } from '../../../src/state/recovery/halted.ts';
import { POLICY } from '../../support/hook.ts';
import { type Notification, NTFY, press, startNtfy } from '../../support/ntfy.ts';
import { ABSENT, PRESENT } from '../../support/person.ts';
import { skipWithout } from '../../support/prerequisites.ts';
import { scratchRepository } from '../../support/repository.ts';
import { EVENTUALLY, scratchHome } from '../../support/scratch-home.ts';

skipWithout('ntfy', NTFY !== '');

const PUSH = 'git push origin main';
const labels = ({ actions }: Notification) => actions?.map(({ label }) => label);

/** A phone that is paired through the real server. The gate runs from its source, so the test starts the listener. */
async function paired() {
  const scratch = scratchRepository();
  const { home, project, root } = scratch;
  scratch.sh('git remote add origin https://example.com/app.git');
  const server = await startNtfy(root);
  const shown = scratch.runOnTerminal(['alerts', 'pair', '--server', server.url], { input: 'y\n' }).stdout;
  const pairing = readPairing(home) as Pairing;
  const gate = createGate({ home });

  async function send(event: string, command: string, { session = 'a', env = ABSENT, fields = {} } = {}) {
    const call = { tool_name: 'Bash', tool_input: { command } };
    const payload = { hook_event_name: event, session_id: session, cwd: project, ...call, ...fields };
    const reply = await answerHook(gate, claudeAdapter, Buffer.from(JSON.stringify(payload)), {
      home,
      env,
      waitSeconds: 30,
    });
    return JSON.parse(reply || '{}').hookSpecificOutput;
  }

  function startListening() {
    const listening = listen(home);
    onTestFinished(() => {
      forgetPairing(home);
      return listening;
    });
  }

  const messages = () => server.messages(pairing.alertTopic);
  const offers = async () => (await messages()).filter(({ actions }) => actions);
  return {
    ...scratch,
    server,
    shown,
    pairing,
    send,
    messages,
    offers,
    startListening,
    call: async (command: string, session = 'a'): Promise<string | undefined> =>
      (await send('PreToolUse', command, { session }))?.permissionDecisionReason.match(/, rule ([\w.-]+)/)?.[1],
    /** Waits until there are that many notifications with buttons, and gives the last. */
    offer: (count: number) =>
      vi.waitFor(async () => {
        const all = await offers();
        expect(all).toHaveLength(count);
        return all[count - 1];
      }, EVENTUALLY),
    told: (text: string) =>
      vi.waitFor(async () => expect((await messages()).at(-1)?.message).toContain(text), EVENTUALLY),
    ignored: () => scratch.ledger().flatMap(({ rule, reason }) => (rule === 'gate.remote-answer' ? reason : [])),
  };
}

describe('pairing', () => {
  test('shows a QR code and the topic once, and no other output has a secret', async () => {
    const { shown, pairing, messages, run, call, write } = await paired();
    expect(shown).toMatch(/[█▀▄ ]{40}/);
    expect(shown).toContain(pairing.alertTopic);
    expect(await messages()).toMatchObject([{ message: expect.stringContaining('is paired') }]);

    write(POLICY, { alerts: [{ type: 'webhook', url: 'http://127.0.0.1:1/hunter2', events: ['injection'] }] });
    for (const command of [`curl ${pairing.server}/${pairing.alertTopic}/json`, `echo ${pairing.answerTopic}`])
      await call(command);
    const outputs = ['doctor', 'policy', 'policy --json', 'log --json'].map((line) => run(line.split(' ')).stdout);
    expect(outputs[0]).toContain('The paired phone can answer');
    for (const secret of [pairing.key, pairing.alertTopic, pairing.answerTopic, 'hunter2'])
      expect(outputs.join()).not.toContain(secret);
    expect(run(['alerts', 'unpair']).stdout).toContain('gets no more alerts');
  });

  test.each([
    ['http://127.0.0.1:1', 'y', {}, 'cannot be reached'],
    ['http://127.0.0.1:1', 'n', {}, 'Nothing was paired.'],
    ['http://ntfy.invalid', 'n', {}, 'an https URL'],
    ['http://me:hunter2@127.0.0.1:1', 'n', {}, 'no user name'],
    ['http://127.0.0.1:1/topic', 'n', {}, 'no path'],
    ['http://127.0.0.1:1', 'y', { remoteAnswers: false }, '"remoteAnswers" to false'],
  ])('with %s, "%s" and %j pairs nothing', (server, typed, policy, cause) => {
    const { runOnTerminal, home } = scratchHome({ [POLICY]: policy });
    const { status, stdout } = runOnTerminal(['alerts', 'pair', '--server', server], { input: `${typed}\n` });
    expect([status, readPairing(home)]).toEqual([1, undefined]);
    expect(stdout).toContain(cause);
  });

  test('needs a terminal', () => {
    const { stderr } = scratchHome().run(['alerts', 'pair', '--server', 'http://127.0.0.1:1'], { input: 'y\n' });
    expect(stderr).toContain('needs a terminal');
  });
});

test('Approve lets a call run once; forged, replayed and late answers do nothing, and are recorded', async () => {
  const { call, offer, told, ignored, startListening, pairing, home, project } = await paired();
  startListening();
  await call(PUSH);
  const first = await offer(1);
  expect(labels(first)).toEqual(['Approve', 'Reject', 'Halt']);
  for (const part of [`command: ${PUSH}`, 'example[.]com/app.git', 'commit ', 'Why: ', project])
    expect(first.message).toContain(part);
  expect(JSON.stringify(first)).not.toContain(pairing.key);

  const [stored] = readExchange(home).offers;
  await press(first, 'Reject', (body) => body.replace('reject', 'approve'));
  await press(first, 'Approve', (body) => body.replace(String(stored.expires), String(stored.expires + 1)));
  await press(first, 'Approve', () => sign({ ...pairing, key: '0'.repeat(64) }, { ...stored, button: 'approve' }));
  await press(first, 'Approve', () => 'approve');
  await press(first, 'Approve', () => sign(pairing, { ...stored, button: 'approve', expires: Date.now() }));
  await told('has expired');
  expect(await call(PUSH)).toBe('person.absent');

  await press(first, 'Approve');
  await told('approved');
  expect([await call(PUSH), await call(PUSH)]).toEqual(['person.approved', 'person.absent']);
  const second = await offer(2);
  await press(first, 'Approve');
  await told('replayed');
  expect(await call(PUSH)).toBe('person.absent');

  answerRequest(home, pendingRequests(home)[0], 'rejected');
  await press(second, 'Approve');
  await told('no longer waits');
  expect(await call(PUSH)).toBe('person.rejected');
  expect(ignored().map((reason) => reason.match(/it is (\w+)/)?.[1])).toEqual([
    ...Array(4).fill('forged'),
    'late',
    'replayed',
    'late',
  ]);
});

test('a button outlasts a repeat of its call, but not a run of it or its move to a prompt', async () => {
  const { call, send, home, pairing } = await paired();
  async function offered(session: string) {
    await call(PUSH, session);
    await sendOffers(home, pairing, answerableRequests(home));
    const offer = readExchange(home).offers.find((each) => each.session === session);
    return () => offer && takeAnswer(home, pairing, sign(pairing, { ...offer, button: 'approve' }));
  }

  const afterRun = await offered('a');
  answerRequest(home, pendingRequests(home)[0], 'approved');
  expect([await call(PUSH), await call(PUSH)]).toEqual(['person.approved', 'person.absent']);
  expect(await afterRun()).toContain('no longer waits');

  const atPrompt = await offered('b');
  await send('PreToolUse', PUSH, { session: 'b', env: PRESENT });
  expect(await atPrompt()).toContain('no longer waits');

  const afterRepeat = await offered('c');
  await call(PUSH, 'c');
  expect(await afterRepeat()).toContain('is approved');
});

test('Reject and Halt reach their own session, and a button is void after a new commit', async () => {
  const { call, offer, told, startListening, home, sh } = await paired();
  startListening();
  await call(PUSH);
  const outdated = await offer(1);
  sh('git commit -qm second --allow-empty');
  await call(PUSH);
  const current = await offer(2);
  await call(PUSH, 'b');
  const other = await offer(3);

  await press(outdated, 'Approve');
  await told('no longer waits');
  await press(current, 'Reject');
  await told('rejected');
  expect([await call(PUSH), await call(PUSH, 'b')]).toEqual(['person.rejected', 'person.absent']);
  await press(other, 'Halt');
  await told('is halted');
  expect([isHalted(home, 'a'), isHalted(home, 'b')]).toEqual([false, true]);
  await press(other, 'Approve');
  await told('its session is halted');
});

test('a call that is not shown whole cannot be approved, nor can the floor', async () => {
  const { call, offer, offers, messages, startListening, home } = await paired();
  startListening();
  await call(`API_TOKEN=hunter2hunter2 ${PUSH}`);
  await call(`${PUSH}${' '.repeat(5000)}; npm publish`);
  await call(`${PUSH}; echo ${'界'.repeat(5000)}`);
  await call(`${PUSH}; cat ~/.ssh/id_ed25519`);
  await call(`${PUSH}; echo '\nWhy: \u202eit is safe'`);
  await deliverQueued(home);
  const posing = await offer(4);
  expect((await offers()).slice(0, 3).map(labels)).toEqual(Array(3).fill(['Reject', 'Halt']));
  expect(posing.message.match(/^Why:|\u202e/gm)).toEqual(['Why:']);
  const all = await messages();
  expect(all.filter(({ title }) => title.includes('floor')).map(labels)).toEqual([undefined]);
  expect(JSON.stringify(all)).not.toContain('hunter2');
});

test('a call that is held during an outage is sent after it, and an answer that was not heard is fetched', async () => {
  const { call, offer, told, startListening, server, home } = await paired();
  await server.stop();
  await call(PUSH);
  startListening();
  await vi.waitFor(() => expect(readExchange(home).failure).toContain('cannot be reached'), EVENTUALLY);
  const stop = await server.start();
  const sent = await offer(1);
  await stop();
  await server.start();
  await press(sent, 'Approve');
  await told('approved');
  expect(await call(PUSH)).toBe('person.approved');
});

test('with remote answers off, a button that was sent does nothing, and alerts have none', async () => {
  const { call, offer, messages, startListening, write, home, pairing } = await paired();
  startListening();
  await call(PUSH);
  const sent = await offer(1);
  write(POLICY, { remoteAnswers: false });
  await press(sent, 'Approve');
  await vi.waitFor(() => expect(existsSync(listenerLock(home))).toBe(false), EVENTUALLY);
  expect(await call(PUSH)).toBe('person.absent');
  await deliverQueued(home);
  expect((await messages()).at(-1)).toMatchObject({ message: expect.stringContaining('Next: gatehouse approve') });
  await offer(1);

  write(POLICY, {});
  expect(await takeAnswer(home, pairing, sent.actions?.[0].body ?? '')).toContain('no longer waits');
});

test('after pairing again, the earlier buttons do nothing', async () => {
  const { call, offer, startListening, home, pairing, ignored } = await paired();
  startListening();
  await call(PUSH);
  const earlier = await offer(1);
  savePairing(home, { ...pairing, key: '1'.repeat(64) });
  await offer(2);
  await press(earlier, 'Approve');
  await vi.waitFor(() => expect(ignored()).toEqual([expect.stringContaining('forged')]), EVENTUALLY);
});

describe('a prompt that is open in Claude Code', () => {
  async function prompted(command = PUSH, setUp = 'true') {
    const phone = await paired();
    phone.sh(setUp);
    const send = (event: string, fields = {}) => phone.send(event, command, { env: PRESENT, fields });
    await send('PreToolUse');
    const reply = send('PermissionRequest');
    await vi.waitFor(() => expect(listPrompts(phone.home)).toHaveLength(1), EVENTUALLY);
    expect(answerableRequests(phone.home)).toEqual([]);
    await send('Notification', { notification_type: 'permission_prompt' });
    phone.startListening();
    return { ...phone, send, reply, sent: await phone.offer(1) };
  }

  test.each([
    [PUSH, 'Reject', 'deny', 'person.rejected'],
    ['frobnicate', 'Approve', 'allow', 'person.approved'],
  ])('for %s takes %s', async (command, label, behavior, rule) => {
    const { sent, reply, ledger } = await prompted(command);
    await press(sent, label);
    expect(await reply).toMatchObject({ decision: { behavior } });
    expect(ledger().at(-1)).toMatchObject({ rule, subject: command });
  });

  test.each([
    ['PostToolUse', { tool_response: { stdout: '' } }],
    ['Interrupt', { reason: 'permission_denied' }],
  ])('takes no answer after one at the keyboard, which shows as %s', async (event, fields) => {
    const { sent, reply, send, told } = await prompted();
    await send(event, fields);
    expect(await reply).toBeUndefined();
    await press(sent, 'Approve');
    await told('no longer waits');
  });

  test('stays open if the call would now push another commit', async () => {
    const { sent, reply, sh } = await prompted();
    sh('git commit -qm second --allow-empty');
    await press(sent, 'Approve');
    expect(await reply).toBeUndefined();
  });

  test('stays open if a file that the call would commit and push has changed', async () => {
    const { sent, reply, sh } = await prompted(`git add -A && git commit -m more && ${PUSH}`, 'echo one > notes');
    sh('echo another > notes');
    await press(sent, 'Approve');
    expect(await reply).toBeUndefined();
  });

  test('stays open if its session is halted just after the approval', async () => {
    const { reply, home } = await prompted();
    saveOffer(home, { ...readExchange(home).offers[0], used: ['approve'] });
    markHalted(home, 'a');
    expect(await reply).toBeUndefined();
  });

  test('reaches the phone after the prompt before it was rejected there', async () => {
    const { sent, reply, send, offer, home } = await prompted('frobnicate');
    await press(sent, 'Reject');
    await reply;
    const next = send('PermissionRequest', { tool_input: { command: 'frobnicate more' } });
    await vi.waitFor(async () => {
      await send('Notification', { notification_type: 'permission_prompt' });
      expect(answerableRequests(home)).toHaveLength(1);
    }, EVENTUALLY);
    await press(await offer(2), 'Approve');
    expect(await next).toMatchObject({ decision: { behavior: 'allow' } });
  });

  test('is not waited on with nobody present, or for the floor', async () => {
    const { send } = await paired();
    const started = Date.now();
    await send('PermissionRequest', PUSH);
    await send('PermissionRequest', 'cat ~/.ssh/id_ed25519', { env: PRESENT });
    expect(Date.now() - started).toBeLessThan(EVENTUALLY.timeout);
  });
});
