import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { recordVerdict } from '../../src/state/ledger/ledger.ts';
import { judged } from './ledger-records.ts';
import { findProgram, skipWithout } from './prerequisites.ts';
import { EVENTUALLY, onTerminal, SYSTEM_PATH } from './scratch-home.ts';

const LINK = /http:\/\/127\.0\.0\.1:\d+\/#\w+/g;
const FLAGS = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'];

/** Runs `gatehouse ui` on a terminal until the test ends. */
export async function startUi({ home, project }: { home: string; project: string }, bin?: string) {
  const env = { HOME: home, PATH: SYSTEM_PATH, NODE_OPTIONS: '--inspect-port=0' };
  const child = spawn('script', onTerminal(['ui'], bin), { cwd: project, env });
  const ended = once(child, 'exit');
  let shown = '';
  child.stdout.on('data', (chunk) => {
    shown += chunk;
  });
  async function stop() {
    if (child.exitCode === null) child.stdin.write('\x03');
    await ended;
  }
  onTestFinished(stop);

  const links = () => shown.match(LINK) ?? [];
  const linkAt = (index: number) => vi.waitUntil(() => links()[index], EVENTUALLY);
  const link = await linkAt(0);
  const { origin, port } = new URL(link);

  /** A request as the page sends it, but for the headers that are given. An `undefined` one is left out. */
  async function send(path: string, body: object | undefined, changed: Record<string, string | undefined>) {
    const headers = Object.fromEntries(Object.entries({ Origin: origin, ...changed }).filter(([, value]) => value));
    const sent = request(origin + path, { method: body ? 'POST' : 'GET', headers, agent: false });
    const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }

  return {
    pid: newestDescendant(child.pid as number),
    link,
    origin,
    port,
    send,
    stop,
    shown: () => shown,
    newLink() {
      const next = linkAt(links().length);
      child.stdin.write('\n');
      return next;
    },
  };
}

function newestDescendant(pid: number): number {
  const child = Number(spawnSync('pgrep', ['-nP', String(pid)], { encoding: 'utf8' }).stdout);
  return child ? newestDescendant(child) : pid;
}

/** Starts Chromium for a file's tests. Without one they are skipped, or fail if `GATEHOUSE_E2E` is `required`. */
export function useChromium() {
  const executablePath = findProgram('chromium');
  let browser: Browser | undefined;
  skipWithout('chromium', executablePath !== '');
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath, args: FLAGS });
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  /** Opens a link in a new profile. The test fails if a page throws, breaks its content policy or asks another origin. */
  return async (link: string) => {
    const context = await (browser as Browser).newContext({ viewport: { width: 1440, height: 900 } });
    const faults: string[] = [];
    context.on('weberror', (fault) => faults.push(fault.error().message));
    context.on('console', (message) => /Content.Security|Trusted/i.test(message.text()) && faults.push(message.text()));
    context.on('request', (sent) => new URL(sent.url()).origin !== new URL(link).origin && faults.push(sent.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(link);
    return page;
  };
}

/** Records calls of two other sessions, by turns, until the test ends. */
export function keepCalling(home: string) {
  let count = 0;
  const call = () => recordVerdict(home, judged(`stat later-${++count}`, {}, { session: `busy-${count % 2}` }));
  const timer = setInterval(call, 300);
  onTestFinished(() => clearInterval(timer));
}
