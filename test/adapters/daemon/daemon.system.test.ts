import { fork, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { claimStart } from '../../../src/adapters/daemon/address.ts';
import { processTable } from '../../../src/platform/processes/table.ts';
import { daemonHome, STATE } from '../../support/daemon.ts';
import { POLICY } from '../../support/hook.ts';
import { osv } from '../../support/known-bad.ts';
import { personTools } from '../../support/person.ts';
import { EVENTUALLY } from '../../support/scratch-home.ts';

const READ_KEY = 'cat ~/.ssh/id_rsa';
const ADDRESS = `${STATE}/daemon/address`;

const withoutId = (reply: string) => reply.replace(/why \w+/, '');

function isListening(port = 0) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

describe('the daemon', () => {
  test('is started by the first call, and can be stopped', async () => {
    const { call, callDaemon, bash, gatehouse, address, home } = daemonHome();
    expect(gatehouse('daemon', 'status')).toMatchObject({ status: 1, stdout: expect.stringContaining('not running') });
    expect(await call(bash(READ_KEY))).toMatchObject({ decision: 'deny', stderr: '' });
    expect(await callDaemon(bash('pwd'))).toMatchObject({ decision: 'allow', stderr: '' });

    const { pid, port } = address() ?? {};
    expect(JSON.parse(gatehouse('daemon', 'status', '--json').stdout)).toEqual({ running: true, pid });
    expect(gatehouse('daemon', 'start').stdout).toContain(`process ${pid}`);
    expect(statSync(join(home, ADDRESS)).mode & 0o077).toBe(0);
    expect(gatehouse('daemon', 'stop').stdout).toContain('stopped');
    expect(await isListening(port)).toBe(false);
  });

  test('is not started by a hook that is run directly', () => {
    const { hook, bash, home } = daemonHome();
    hook(bash('pwd'));
    expect(existsSync(join(home, STATE, 'daemon'))).toBe(false);
  });

  test("gives the replies of the hook's own process", async () => {
    const { start, callDaemon, run, bash, payload, home, project } = daemonHome({}, `é "a" \\$'\t\n`);
    await start();
    const env = { CLAUDE_PROJECT_DIR: project, CLAUDE_CODE_SESSION_ATTENDED: '1' };
    const inputs = [
      ...['cat "日本\x7f\\ %s"', 'acme-cli sync', 'git push origin main', READ_KEY].map((command) => bash(command)),
      bash('touch project/a', { cwd: home }),
      payload({ tool_name: 'Write', tool_input: { file_path: 'a.txt', content: 'é\n'.repeat(20_000) } }),
      `\uFEFF${bash('pwd')}\r\n\n`,
      '',
      '{"hook_event_name":',
    ];
    for (const input of inputs) {
      const direct = run(['hook', 'claude'], { input, env });
      expect(withoutId((await callDaemon(input, env)).stdout)).toBe(withoutId(direct.stdout));
    }
  });

  test("goes by each caller's environment", async () => {
    const { start, callDaemon, bash } = daemonHome();
    await start();
    const push = (attended: string) =>
      callDaemon(bash('git push origin main'), { CLAUDE_CODE_SESSION_ATTENDED: attended });
    expect([(await push('1')).decision, (await push('0')).decision]).toEqual(['ask', 'deny']);
  });

  test('sees a change of policy at once', async () => {
    const { start, callDaemon, bash, write } = daemonHome();
    await start();
    write(POLICY, { deny: ['Bash(pwd)'] });
    expect((await callDaemon(bash('pwd'))).decision).toBe('deny');
  });

  test('sees a new grant and a new known-bad list at once', async () => {
    const home = daemonHome();
    const { start, callDaemon, bash, write, gatehouse } = home;
    const decide = async (command: string) => (await callDaemon(bash(command))).decision;
    await start();
    expect(await decide('acme-cli sync')).toBe('pass');
    expect(await decide('npm install evil')).not.toBe('deny');
    personTools(home).agree('grant', 'acme-cli *');
    gatehouse('known-bad', 'import', write('evil.json', osv('MAL-1', 'npm', 'evil')));
    expect([await decide('acme-cli sync'), await decide('npm install evil')]).toEqual(['allow', 'deny']);
  });

  test('guards its own files, and its address', async () => {
    const { start, callDaemon, bash, gate } = daemonHome();
    await start();
    for (const command of [
      `touch ${gate}/client.sh`,
      `cat ~/${ADDRESS}`,
      `bash -p ${gate}/client.sh a b hook claude`,
    ]) {
      expect((await callDaemon(bash(command))).reason).toContain('layer floor');
    }
  });

  test('gives way to a new version', async () => {
    const { start, call, callDaemon, bash, gate, address } = daemonHome();
    const old = await start();
    appendFileSync(join(gate, 'gatehouse.cjs'), '\n');
    for (const _ of [1, 2]) expect((await call(bash('pwd'))).decision).toBe('allow');
    await callDaemon(bash('pwd'));
    expect(address()?.pid).not.toBe(old);
  });

  test('leaves when its state is removed', async () => {
    const { start, address, home } = daemonHome();
    await start();
    const port = address()?.port;
    rmSync(join(home, STATE), { recursive: true });
    await expect.poll(() => isListening(port), EVENTUALLY).toBe(false);
  });

  test('leaves after 30 idle minutes, which each call starts anew', async () => {
    const { callDaemon, bash, write, address, gate, home } = daemonHome();
    const clock = write(
      'clock.cjs',
      `let minutes = 0;
      process.on('message', (given) => { minutes = given; }).channel?.unref();
      if (require('node:worker_threads').isMainThread) Date.now = () => (process.send(minutes), minutes * 60_000);`,
    );
    claimStart(home);
    const options = { execArgv: ['--require', clock], env: { HOME: home } };
    const daemon = fork(join(gate, 'daemon.cjs'), [join(gate, 'gatehouse.cjs')], options);
    onTestFinished(() => void daemon.kill());
    const exit = once(daemon, 'exit');
    const readings: unknown[] = [];
    daemon.on('message', (minutes) => readings.push(minutes));

    await callDaemon(bash('pwd'));
    for (const minutes of [29, 58]) {
      daemon.send(minutes);
      await expect.poll(() => readings, EVENTUALLY).toContain(minutes);
      await callDaemon(bash('pwd'));
    }
    daemon.send(89);
    expect(await exit).toEqual([0, null]);
    expect(address()).toBeUndefined();
  });

  test('is stopped without a signal if its id names another process here, as across containers', async () => {
    const { start, address, gatehouse, home } = daemonHome();
    const [pid, port] = [await start(), address()?.port];
    const bystander = spawn('sleep', ['60']);
    onTestFinished(() => void bystander.kill());
    const file = join(home, ADDRESS);
    writeFileSync(file, readFileSync(file, 'utf8').replace(` ${pid} `, ` ${bystander.pid} `));
    expect(gatehouse('daemon', 'stop').stdout).toContain('stopped');
    expect(await processTable.read([bystander.pid ?? 0])).toHaveLength(1);
    await expect.poll(() => isListening(port), EVENTUALLY).toBe(false);
  });

  test('opens no debugger on a signal', async () => {
    const { start, address, callDaemon, bash } = daemonHome();
    const pid = await start();
    process.kill(pid, 'SIGUSR1');
    await callDaemon(bash('pwd'));
    const listening = (await processTable.connections(pid)).filter(({ remote }) => !remote);
    expect(listening).toEqual([{ protocol: 'tcp', local: `127.0.0.1:${address()?.port}` }]);
  });

  test('tells a stranger nothing, and goes on', async () => {
    const { start, address, callDaemon, bash, ledger } = daemonHome();
    const pid = await start();
    for (const greeting of [`${'0'.repeat(32)}\n`, `\n${bash('ls')}\0`]) {
      const socket = connect(address()?.port ?? 0, '127.0.0.1');
      socket.write(greeting);
      expect(await text(socket)).toBe('');
    }
    await callDaemon(bash('pwd'));
    expect(address()?.pid).toBe(pid);
    expect(ledger()).toMatchObject([{ subject: 'pwd' }]);
  });
});

describe('the client', () => {
  test('neither tells nor believes a squatter on the port', async () => {
    const { call, bash, write, gatehouse } = daemonHome();
    let heard = '';
    const squatter = createServer((socket) => {
      socket.on('error', () => {}).write('wrong0\n');
      socket.on('data', (chunk) => {
        heard += chunk;
      });
    });
    onTestFinished(() => void squatter.close());
    await once(squatter.listen(0, '127.0.0.1'), 'listening');
    write(`${STATE}/daemon/claim`, '');
    write(ADDRESS, `1 ${process.pid} ${(squatter.address() as AddressInfo).port} knock proof\n`);

    expect((await call(bash(READ_KEY))).decision).toBe('deny');
    expect(heard).toBe('knock\n');
    expect(gatehouse('daemon', 'stop').stdout).toContain('not running');
  });

  test('does not connect to the port of a daemon that has ended', async () => {
    const { call, bash, write } = daemonHome();
    let connections = 0;
    const squatter = createServer((socket) => {
      connections++;
      socket.destroy();
    });
    onTestFinished(() => void squatter.close());
    await once(squatter.listen(0, '127.0.0.1'), 'listening');
    write(`${STATE}/daemon/claim`, '');
    write(ADDRESS, `1 ${spawnSync('true').pid} ${(squatter.address() as AddressInfo).port} knock proof\n`);

    expect((await call(bash(READ_KEY))).decision).toBe('deny');
    expect(connections).toBe(0);
  });

  test('does not take what comes before a NUL for the payload, reading as Bash 3 does', async () => {
    const { start, call, callDaemon, bash, gate, run } = daemonHome();
    const client = join(gate, 'client.sh');
    writeFileSync(client, readFileSync(client, 'utf8').replace('$BASH_VERSION', '3.2'));
    await start();
    for (const input of [`${bash('pwd')}\0`, `${bash('pwd')}\0${' '.repeat(200_000)}`]) {
      const { decision, stdout } = await call(input);
      expect([decision, withoutId(stdout)]).toEqual(['deny', withoutId(run(['hook', 'claude'], { input }).stdout)]);
    }
    expect((await callDaemon(bash('pwd'))).decision).toBe('allow');
  });

  test('passes a long payload on whole', async () => {
    const { start, call, bash } = daemonHome();
    await start();
    expect((await call(bash(`echo ${'é'.repeat(100_000)}; ${READ_KEY}`))).reason).toContain('floor.credential-file');
  });

  test("is not steered by a project's environment", async () => {
    const { call, start, bash, write, project, ledger } = daemonHome();
    const script = write('project/steer.sh', 'exit 0\n');
    const env = {
      ...{ BASH_ENV: script, ENV: script, SHELLOPTS: 'noexec', 'BASH_FUNC_read%%': '() { exit 0; }' },
      ...{ HOME: project, PATH: project, NODE_OPTIONS: '--require /nowhere', TMOUT: '0.0001' },
    };
    expect(await call(bash(READ_KEY), env)).toMatchObject({ decision: 'deny', stderr: '' });
    await start();
    expect(await call(bash(READ_KEY), env)).toMatchObject({ decision: 'deny', stderr: '' });
    expect(ledger()).toHaveLength(2);
  });

  test.each([
    ['throws', 'throw new Error("broken");'],
    ['ends without a word', ''],
    ['prints half a reply', 'process.stdout.write("\\x009\\n{");'],
    ['is killed', 'process.kill(process.pid, "SIGKILL");'],
  ])('refuses the call, as every host understands, if the gate %s', async (_, source) => {
    const { call, bash, gate } = daemonHome();
    writeFileSync(join(gate, 'gatehouse.cjs'), source);
    expect(await call(bash('pwd'))).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('denies') });
  });

  test('lets the host finish writing a long payload that it refuses', () => {
    const { bash, gate, home } = daemonHome();
    const words = ['-p', join(gate, 'client.sh'), 'false', 'gatehouse', 'hook', 'claude', '--home', home];
    const { status, error } = spawnSync('/bin/bash', words, { env: {}, input: bash('a'.repeat(2 ** 21)) });
    expect([status, error]).toEqual([2, undefined]);
  });

  test('refuses the call if the gate hangs', async () => {
    const { call, bash, gate } = daemonHome();
    const client = join(gate, 'client.sh');
    writeFileSync(client, readFileSync(client, 'utf8').replace(/time_limit=\d+/, 'time_limit=2'));
    writeFileSync(join(gate, 'gatehouse.cjs'), 'for (;;);');
    expect(await call(bash('pwd'))).toMatchObject({ status: 2, stdout: '' });
  });

  test('gives the verdict, and no empty reply, if its time runs out as it starts the gate', async () => {
    const { call, bash, gate } = daemonHome();
    const client = join(gate, 'client.sh');
    const stall = '$&; until read -t 0 <&3; do command -p sleep 0.05; done; SECONDS=$time_limit';
    writeFileSync(client, readFileSync(client, 'utf8').replace(/exec 3< .*--from-client.*/, stall));
    expect(await call(bash(READ_KEY))).toMatchObject({ decision: 'deny' });
  });

  test.each([
    ['unread', false, 10],
    ['read', true, 10],
    ['read in part', true, 200_000],
  ])('passes a payload that is %s whole to a Node that lacks one of its options', async (_, hasDaemon, length) => {
    const { call, bash, gate, start } = daemonHome();
    const client = join(gate, 'client.sh');
    if (hasDaemon) await start();
    const script = readFileSync(client, 'utf8').replace('brief=(', '$&--no-such-option ');
    writeFileSync(client, script.replace('daemon=proved', '$& && false'));
    const { reason, stderr } = await call(bash(`echo ${'a'.repeat(length)}; ${READ_KEY}`));
    expect([reason, stderr]).toEqual([expect.stringContaining('floor.credential-file'), '']);
  });

  test('keeps what Node complains of out of the reply', async () => {
    const { call, bash, gate } = daemonHome();
    appendFileSync(join(gate, 'gatehouse.cjs'), 'console.log("a"); console.error("b");');
    expect(await call(bash(READ_KEY))).toMatchObject({ decision: 'deny', stderr: '' });
  });
});
