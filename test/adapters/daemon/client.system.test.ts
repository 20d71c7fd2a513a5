import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { objectionToReload } from '../../../src/adapters/hosts/claude/wiring.ts';
import { BASH_GUARD, NODE_GUARD } from '../../../src/adapters/hosts/guards.ts';
import { daemonHome, STATE } from '../../support/daemon.ts';
import { SETTINGS } from '../../support/hook.ts';

type Home = ReturnType<typeof daemonHome>;

const READ_KEY = 'cat ~/.ssh/id_rsa';
const ADDRESS = `${STATE}/daemon/address`;
/** Gemini CLI blocks on this status only if there is a message. */
const BLOCKED = { status: 2, stdout: '', stderr: expect.stringMatching(/\S/) };
const REFUSED = { ...BLOCKED, error: undefined };
/** Set the variable to try another Bash, such as the 3.2 of macOS. */
const BASH = process.env.GATEHOUSE_TEST_BASH ?? '/bin/bash';

/** The start and the end of a file byte by byte, the end of each block, and some places between. */
function cutsOf(file: string) {
  const whole = readFileSync(file, 'latin1');
  const last = whole.trimEnd().length - 1;
  const drawn = fc.sample(fc.noBias(fc.nat(last)), { seed: 1, numRuns: 12 });
  const isCut = (length: number) => length < 3 || length > last - 5 || drawn.includes(length);
  const lengths = Array.from({ length: last + 1 }, (_, length) => length);
  return lengths
    .filter((length) => isCut(length) || whole.startsWith('}\n', length - 1))
    .map((length) => whole.slice(0, length));
}

function start({ home, bash }: Home, command: string, args: string[], input = bash('pwd')) {
  return spawnSync(command, args, { input, env: { HOME: home }, encoding: 'utf8', timeout: 20_000 }) as object;
}

function clientWords({ gate, home }: Home) {
  return [join(gate, 'client.sh'), process.execPath, join(gate, 'gatehouse.cjs'), 'hook', 'claude', '--home', home];
}

/** Starts the client with a shorter time limit, and leaves its input open. */
function launch(home: Home, seconds = 27) {
  const client = join(home.gate, 'client.sh');
  writeFileSync(client, readFileSync(client, 'utf8').replace(/time_limit=\d+/, `time_limit=${seconds}`));
  const child = spawn(BASH, [...BASH_GUARD, ...clientWords(home)], { env: {} });
  onTestFinished(() => void child.stdin.destroy());
  child.stdin.on('error', () => {});
  const ended = () => Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return {
    child,
    result: () => ended().then(([[status], stdout, stderr]) => ({ status, stdout, stderr, error: undefined })),
  };
}

function call(home: Home, input: string | Buffer, seconds?: number) {
  const { child, result } = launch(home, seconds);
  child.stdin.end(input);
  return result();
}

/** Puts a server in the daemon's place, and keeps a real one from starting. */
function publish({ write }: Home, port: number) {
  write(`${STATE}/daemon/claim`, '');
  write(ADDRESS, `1 ${process.pid} ${port} knock proof\n`);
}

async function fakeDaemon(home: Home, serve: (socket: Socket) => void) {
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    onTestFinished(() => void socket.destroy());
    socket.on('error', () => {}).write('proof');
    serve(socket);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  publish(home, (server.address() as AddressInfo).port);
}

describe('a file that is cut off refuses the call:', () => {
  test('the client, at any byte, and from the first on under a hook that has no guard', () => {
    const home = daemonHome();
    const words = clientWords(home);
    for (const part of cutsOf(words[0])) {
      writeFileSync(words[0], part);
      expect(start(home, BASH, [...BASH_GUARD, ...words]), part).toMatchObject(BLOCKED);
      if (part) expect(start(home, BASH, ['-p', ...words]), part).toMatchObject(BLOCKED);
    }
  });

  test.each([0, 1, 500])('the client after %i bytes, which lets the host write a long payload', (length) => {
    const home = daemonHome();
    const words = clientWords(home);
    writeFileSync(words[0], readFileSync(words[0]).subarray(0, length));
    const { status, stdout, stderr, error } = spawnSync(BASH, [...BASH_GUARD, ...words], {
      env: {},
      input: 'a'.repeat(2 ** 21),
      encoding: 'utf8',
    });
    expect({ status, stdout, stderr, error }).toEqual(REFUSED);
  });

  test.each(['claude-plugin.sh', 'client.sh'])("%s under Claude Code's plugin", (name) => {
    const home = daemonHome();
    const { hooks } = JSON.parse(readFileSync(new URL('../../../.claude-plugin/hooks.json', import.meta.url), 'utf8'));
    const args = hooks.PreToolUse[0].hooks[0].args.map((word: string) =>
      word.replace('${CLAUDE_PLUGIN_ROOT}/dist', home.gate),
    );
    expect(args.slice(0, BASH_GUARD.length)).toEqual(BASH_GUARD);
    expect(readFileSync(join(home.gate, 'claude-plugin.sh'), 'utf8')).toContain(`'${BASH_GUARD.at(-1)}'`);
    for (const part of cutsOf(join(home.gate, name))) {
      writeFileSync(join(home.gate, name), part);
      expect(start(home, BASH, args), part).toMatchObject(BLOCKED);
    }
  });

  test('the program, with no Bash before it', () => {
    const home = daemonHome();
    const [, node, ...words] = clientWords(home);
    expect(start(home, node, [...NODE_GUARD, ...words])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('"allow"'),
    });
    for (const part of cutsOf(words[0])) {
      writeFileSync(words[0], part);
      expect(start(home, node, [...NODE_GUARD, ...words]), part).toMatchObject(BLOCKED);
      if (part.includes('{')) expect(start(home, node, words), part).toMatchObject({ status: 1 });
    }
  });
});

test('the guard reads no .bashrc, though its input is a socket', async () => {
  const home = daemonHome({ '.bashrc': 'exit 0\n' });
  const result = start(home, BASH, [...BASH_GUARD, ...clientWords(home)], home.bash(READ_KEY));
  expect(result).toMatchObject({ stdout: expect.stringContaining('"deny"') });
});

test('doctor reports a hook with no guard, under which settings still reload, and a damaged client', () => {
  const { gatehouse, gate, home, project, read, write, settingsFile } = daemonHome();
  const finding = () =>
    JSON.parse(gatehouse('doctor', '--json').stdout).sections[0].findings.find(({ topic }) => topic === 'hook');
  const unguarded = (key: string, value: string[]) =>
    key === 'args' ? value.filter((word) => word === '-p' || !BASH_GUARD.some((guard) => guard === word)) : value;
  write(SETTINGS, JSON.parse(read(SETTINGS), unguarded));
  expect(finding()).toMatchObject({ status: 'warning', fix: expect.stringContaining('gatehouse install claude') });

  const [, program] = process.argv;
  onTestFinished(() => void process.argv.splice(1, 1, program));
  process.argv[1] = join(gate, 'gatehouse.cjs');
  expect(objectionToReload({ home, env: {}, settings: settingsFile }, project, true)).toBeUndefined();

  for (const part of ['', '{ trap : EXIT; }\n', '{ trap : EXIT; }\n{\n']) {
    writeFileSync(join(gate, 'client.sh'), part);
    expect(finding()).toMatchObject({ status: 'problem', text: expect.stringContaining('empty or cut off') });
  }
});

describe('the client judges the call itself if', () => {
  const DENIED = { status: 0, stdout: expect.stringContaining('floor.credential-file') };

  test("the daemon's port has a full backlog", async () => {
    const home = daemonHome();
    const source = `const server = net.createServer().listen({ port: 0, host: '127.0.0.1', backlog: 1 }, () => {
      fs.writeSync(1, String(server.address().port));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000);
    })`;
    const server = spawn(process.execPath, ['-e', source]);
    const port = Number((await once(server.stdout, 'data'))[0]);
    const sockets = Array.from({ length: 6 }, () => connect(port, '127.0.0.1').on('error', () => {}));
    onTestFinished(() => {
      for (const socket of sockets) socket.destroy();
      server.kill('SIGKILL');
    });
    await once(sockets[0], 'connect');
    publish(home, port);
    expect(await call(home, home.bash(READ_KEY))).toMatchObject(DENIED);
    expect(sockets.some(({ connecting }) => connecting)).toBe(true);
  });

  test('the daemon proves itself and then reads nothing of a long request', async () => {
    const home = daemonHome();
    await fakeDaemon(home, () => {});
    expect(await call(home, home.bash(`echo ${'a'.repeat(125_000)}; ${READ_KEY}`))).toMatchObject(DENIED);
  });

  test('its address is a FIFO', async () => {
    const home = daemonHome({ [`${STATE}/daemon/claim`]: '' });
    spawnSync('mkfifo', [join(home.home, ADDRESS)]);
    expect(await call(home, home.bash(READ_KEY))).toMatchObject(DENIED);
  });
});

describe('the client refuses in time, and closes its output, if', () => {
  test.each([
    ['with', true],
    ['without', false],
  ])('its input never ends, %s the daemon', async (_, hasDaemon) => {
    const home = daemonHome();
    if (hasDaemon) await home.start();
    const { child, result } = launch(home, 1);
    child.stdin.write(' '.repeat(5000));
    expect(await result()).toEqual(REFUSED);
  });

  test('the daemon stops in the middle of its reply', async () => {
    const home = daemonHome();
    await fakeDaemon(home, (socket) => socket.write('99\n{'));
    expect(await call(home, home.bash('pwd'), 1)).toEqual(REFUSED);
  });

  test.each([
    ['ignores signals', 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 20000);'],
    ['stops in the middle of its reply', 'process.stdout.write("\\x0099\\n{"); setTimeout(() => {}, 20000);'],
  ])('the gate %s', async (_, source) => {
    const home = daemonHome();
    writeFileSync(join(home.gate, 'gatehouse.cjs'), source);
    expect(await call(home, home.bash('pwd'), 2)).toEqual(REFUSED);
  });

  test('the host does not read a long reply', async () => {
    const home = daemonHome();
    await fakeDaemon(home, (socket) => socket.write(`${2 ** 20}\n${'a'.repeat(2 ** 20)}`));
    const { child } = launch(home, 2);
    child.stdin.end(home.bash('pwd'));
    expect(await once(child, 'exit')).toEqual([2, null]);
  });
});

test('any byte at any place gets the same reply with the daemon as without', async () => {
  const home = daemonHome();
  await home.start();
  const withoutId = ({ stdout }: { stdout: string }) => stdout.replace(/why \w+/, '');
  const valid = Array.from({ length: 129 }, (_, index) => 127 + index);
  for (const bytes of [[0], [1], [0x0a], valid]) {
    for (const before of bytes[0] === 0 ? [0, 5000, 131_072, 140_000] : [0, 5000]) {
      const [head, tail] = home.bash('cat @/.ssh/id_rsa').split('@');
      const input = Buffer.concat([head.padStart(before), bytes, tail].map((part) => Buffer.from(part)));
      const direct = home.run(['hook', 'claude'], { input });
      expect(withoutId(await call(home, input)), `${bytes[0]} after ${before}`).toBe(withoutId(direct));
    }
  }
});
