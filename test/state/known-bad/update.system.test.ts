import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { loadPolicy } from '../../../src/state/policy/files.ts';
import { listHome, osv, zipOf } from '../../support/known-bad.ts';
import { BIN } from '../../support/scratch-home.ts';

const [JANUARY, FEBRUARY] = ['2025-01-01T00:00:00Z', '2025-02-01T00:00:00.123456Z'];
const FIRST = osv('MAL-1', 'npm', 'first');
const SECOND = osv('MAL-2', 'npm', 'second', undefined, { modified: FEBRUARY });

/** A home whose only feeds are these paths of a loopback server. */
async function feedHome(...paths: string[]) {
  const routes: Record<string, string | Buffer | RequestListener> = {};
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    const route = routes[request.url ?? ''];
    if (typeof route === 'function') route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const feeds = paths.map((path) => `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);
  const home = listHome({ '.config/gatehouse/policy.jsonc': { knownBad: { feeds } } });
  const start = (env = {}) =>
    spawn(process.execPath, [BIN, 'known-bad', 'update'], { env: { HOME: home.home, ...env } });
  async function update(env = {}) {
    const child = start(env);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { status, stdout, stderr };
  }
  return { ...home, server, feeds, routes, requests, start, update };
}

async function fetchedHome() {
  const home = await feedHome('/npm/all.zip');
  home.routes['/npm/all.zip'] = await zipOf({ 'MAL-1.json': FIRST });
  expect(await home.update()).toMatchObject({ status: 0, stderr: expect.stringContaining('downloaded') });
  expect(home.listed()).toEqual(['npm first all MAL-1']);
  home.requests.length = 0;
  return home;
}

test('an https feed goes through HTTPS_PROXY, unless NO_PROXY names its host', async () => {
  const home = await feedHome('/list.csv');
  const [plain = ''] = home.feeds;
  const { host, origin } = new URL(plain);
  const tunnels: unknown[] = [];
  home.routes['/list.csv'] = 'type,name\nnpm,ours';
  home.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  home.write('.config/gatehouse/policy.jsonc', { knownBad: { feeds: [plain, `https://${host}/all.zip`] } });
  const { stdout, stderr } = await home.update({ HTTPS_PROXY: origin, HTTP_PROXY: origin });
  expect(stdout).toContain('1 listed');
  expect(stderr).toMatch(/Proxy response \(403\)/);
  expect(stderr).not.toContain('Warning');
  await home.update({ HTTPS_PROXY: origin, NO_PROXY: '127.0.0.1' });
  expect(tunnels).toEqual([host]);
  expect((await home.update({ HTTPS_PROXY: host })).stderr).toContain('HTTPS_PROXY');
});

test('after the first fetch, only changed records are fetched', async () => {
  const home = await fetchedHome();
  home.routes['/npm/modified_id.csv'] = `${FEBRUARY},MAL-2\n${FEBRUARY},MAL-1\n${JANUARY},MAL-0\n`;
  home.routes['/npm/MAL-2.json'] = JSON.stringify(SECOND);
  home.routes['/npm/MAL-1.json'] = JSON.stringify({ ...FIRST, modified: FEBRUARY, withdrawn: FEBRUARY });
  expect((await home.update()).stdout).toContain('1 listed, 1 withdrawn');
  expect(home.requests.splice(0).sort()).toEqual(['/npm/MAL-1.json', '/npm/MAL-2.json', '/npm/modified_id.csv']);
  expect(home.listed()).toEqual(['npm second all MAL-2']);

  expect((await home.update()).stdout).toContain('up to date');
  expect(home.requests).toEqual(['/npm/modified_id.csv']);
});

test.each([
  ['there is no index', undefined],
  ['the index is not one', '<html>'],
  ['a changed record has no file', `${FEBRUARY},MAL-2\n`],
  ['very many records changed', `${FEBRUARY},MAL-2\n`.repeat(2001)],
])('if %s, the archive replaces what the feed gave, and nothing else', async (_, index) => {
  const home = await fetchedHome();
  home.importFile('team.csv', 'type,name\nnpm,ours');
  if (index) home.routes['/npm/modified_id.csv'] = index;
  home.routes['/npm/all.zip'] = await zipOf({ 'MAL-2.json': SECOND });
  expect((await home.update()).status).toBe(0);
  expect(home.listed()).toEqual(['npm ours all team.csv', 'npm second all MAL-2']);
});

test('a plain list is fetched again only if it changed', async () => {
  const home = await feedHome('/team.csv');
  home.routes['/team.csv'] = (request, response) =>
    request.headers['if-none-match'] === '"1"'
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: '"1"' }).end('type,name\nnpm,ours');
  await home.update();
  expect((await home.update()).stdout).toContain('up to date');
  expect(home.listed()).toEqual(['npm ours all team.csv']);
});

const breakOff: RequestListener = (_, response) =>
  response.writeHead(200, { 'content-length': 9999 }).write('PK', () => response.destroy());

test.each<[string, string, () => Promise<Buffer> | string | RequestListener]>([
  ['/npm/all.zip', 'answered 500', () => (_, response) => response.writeHead(500).end()],
  ['/npm/all.zip', 'cannot fetch', () => breakOff],
  ['/npm/all.zip', 'not a readable zip', () => '<html>Sign in</html>'],
  ['/npm/all.zip', 'holds no records', () => zipOf({})],
  ['/npm/modified_id.csv', 'cannot fetch', () => breakOff],
])('a failure of %s (%s) leaves the list whole', async (path, cause, route) => {
  const home = await fetchedHome();
  const before = readFileSync(home.list);
  home.routes[path] = await route();
  expect(await home.update()).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(readFileSync(home.list)).toEqual(before);
});

test('an update that is killed leaves the list whole, and nothing behind', async () => {
  const home = await fetchedHome();
  const before = readFileSync(home.list);
  home.routes['/npm/all.zip'] = (_, response) => response.writeHead(200).write('PK');
  const child = home.start();
  await once(child.stderr, 'data');
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(readFileSync(home.list)).toEqual(before);
  expect(readdirSync(dirname(home.list))).toEqual(['list.bin']);
});

test('one dead feed does not stop the others', async () => {
  const home = await feedHome('/gone.zip', '/team.json');
  home.routes['/team.json'] = JSON.stringify(FIRST);
  expect((await home.update()).status).toBe(1);
  expect(home.listed()).toEqual(['npm first all MAL-1']);
});

test('judging a call fetches nothing', async () => {
  const home = await feedHome('/npm/all.zip');
  expect(home.run(['check', 'npm install first']).stdout).toContain('npm install first');
  await home.update();
  expect(home.requests).toEqual(['/npm/all.zip']);
});

test('feeds come from the managed policy, else from the user, and never from a project', () => {
  const feeds = (name: string) => ({ knownBad: { feeds: [`https://${name}.example/all.zip`] } });
  const home = listHome({ 'project/.gatehouse/policy.jsonc': feeds('project') });
  const site = { home: home.home, cwd: home.project, workspace: home.project, platform: 'linux' } as const;
  const load = () => loadPolicy(site, `${home.home}/managed.jsonc`);
  expect(load().knownBadFeeds).toBeUndefined();
  home.write('.config/gatehouse/policy.jsonc', feeds('user'));
  expect(load().knownBadFeeds).toEqual(['https://user.example/all.zip']);
  home.write('managed.jsonc', feeds('managed'));
  expect(load().knownBadFeeds).toEqual(['https://managed.example/all.zip']);
  home.write('managed.jsonc', { knownBad: { feeds: ['http://plain.example/all.zip'] } });
  expect(load().problems[0]?.message).toContain('expected an https URL');
});
