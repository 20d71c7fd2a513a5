import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { collectorFrom } from '../../../src/app/export/collector.ts';
import { exportLedger } from '../../../src/app/export/export.ts';
import type { LogRecord } from '../../../src/app/export/logs.ts';
import { locationsOf } from '../../../src/platform/locations.ts';
import { FILE_BYTES, readVerdicts, recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { judged } from '../../support/ledger-records.ts';
import { BIN, scratchHome } from '../../support/scratch-home.ts';

type Reply = { status?: number; body?: string; headers?: Record<string, string> } | 'hang up';

/** A home, and a collector on loopback that gives the queued replies and then accepts everything. */
async function fleet(...replies: Reply[]) {
  const scratch = scratchHome();
  const { home } = scratch;
  const requests: { url?: string; headers: object; body: string }[] = [];
  const taken: LogRecord[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ url: request.url, headers: request.headers, body });
    const reply = replies.shift();
    if (reply === 'hang up') return response.destroy();
    if (!reply?.status && !reply?.body) taken.push(...JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords);
    return response.writeHead(reply?.status ?? 200, reply?.headers).end(reply?.body ?? '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const pauses: number[] = [];
  const fileAt = (number: number) => join(locationsOf(home).ledger, `${String(number).padStart(8, '0')}.jsonl`);
  const line = (command: string) => `${JSON.stringify(toRecord(judged(command)))}\n`;
  return {
    ...scratch,
    ...{ endpoint, replies, requests, taken, pauses, fileAt, line },
    record: (...commands: string[]) => commands.map((command) => recordVerdict(home, judged(command))),
    fill: (number: number) => appendFileSync(fileAt(number), `${' '.repeat(FILE_BYTES)}\n`),
    subjects: () =>
      taken.map(({ eventName, body }) =>
        eventName === 'gatehouse.gap' ? 'gap' : JSON.parse(body.stringValue).subject,
      ),
    send: (skipRefused = false, url = endpoint) =>
      exportLedger({ home, collector: collectorFrom({}, '1', url), skipRefused, wait: async (ms) => pauses.push(ms) }),
  };
}

const OUTAGE: Reply[] = Array(5).fill('hang up');

describe('export', () => {
  it('sends verdicts as OTLP logs from the command line, without their secrets', async () => {
    const { home, endpoint, requests, taken } = await fleet();
    const id = recordVerdict(home, judged('API_TOKEN=hunter2hunter2 x', { decision: 'deny' }, { session: 'a\ud800' }));
    const env = {
      HOME: home,
      OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
      OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Basic%20YQ==',
      OTEL_RESOURCE_ATTRIBUTES: 'team=web',
    };
    const { stdout } = await promisify(execFile)(process.execPath, [BIN, 'export'], { env });
    const [record] = readVerdicts(home);
    expect(stdout).toBe('Records: 1 sent, 0 rejected, 0 unreadable.\n');
    expect(requests).toMatchObject([
      { url: '/v1/logs', headers: { authorization: 'Basic YQ==', 'content-type': 'application/json' } },
    ]);
    expect(requests[0]?.body).toContain('{"key":"team","value":{"stringValue":"web"}}');
    expect(requests[0]?.body).not.toContain('hunter2');
    const time = `${Date.parse(record?.time ?? '')}000000`;
    expect(taken).toMatchObject([{ timeUnixNano: time, observedTimeUnixNano: time, severityNumber: 17 }]);
    expect(JSON.parse(taken[0]?.body.stringValue ?? '')).toEqual(record);
    expect(taken[0]?.attributes.slice(0, 2)).toEqual([
      { key: 'log.record.uid', value: { stringValue: id } },
      { key: 'session.id', value: { stringValue: 'a\ufffd' } },
    ]);
  });

  it('fails on the command line, naming the cause', async () => {
    const { home, endpoint, record } = await fleet({ status: 401 });
    record('a');
    const run = promisify(execFile)(process.execPath, [BIN, 'export', '--endpoint', endpoint], { env: { HOME: home } });
    await expect(run).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('status 401') });
  });

  it('sends each record once to each collector, and no empty request', async () => {
    const { send, record, subjects, requests, endpoint } = await fleet();
    await send();
    record('a');
    await send();
    record('b');
    await send();
    await send();
    expect(requests).toHaveLength(2);
    await send(false, `${endpoint}/other`);
    expect(subjects()).toEqual(['a', 'b', 'a', 'b']);
  });

  it('resumes after an outage in the middle, across a rotation', async () => {
    const { send, record, subjects, fill, pauses } = await fleet({}, ...OUTAGE);
    const commands = Array.from({ length: 40 }, (_, index) => `echo ${index} ${'x '.repeat(3000)}`);
    record(...commands);
    const first = await send();
    expect(first.error).toContain('cannot be reached');
    expect(first.sent).toBeGreaterThan(0);
    expect(pauses.map((ms) => Math.ceil(Math.log2(ms / 1000)) + 1)).toEqual([1, 2, 3, 4]);
    fill(1);
    record('later');
    expect(await send()).toEqual({ sent: 41 - first.sent, rejected: 0, unreadable: 0, lostFiles: 0, warnings: [] });
    expect(subjects()).toEqual([...commands, 'later']);
  });

  it.each([429, 502, 503, 504])('tries again after status %i, when the collector says', async (status) => {
    const { send, record, pauses } = await fleet({ status, headers: { 'retry-after': '7' } });
    record('a');
    expect(await send()).toMatchObject({ sent: 1 });
    expect(pauses).toEqual([7000]);
  });

  it.each<[Reply, string]>([
    [{ status: 400, body: '{"message":"no"}' }, 'status 400 (no). If the fault'],
    [{ status: 413 }, '--skip-refused'],
    [{ status: 500 }, 'status 500'],
    [{ status: 307, headers: { location: '/elsewhere' } }, 'status 307'],
    [{ status: 503, headers: { 'retry-after': '86400' } }, 'status 503'],
    [{ body: '<html>Sign in</html>' }, 'not in the JSON form'],
  ])('stops at %j, and loses nothing', async (reply, cause) => {
    const { send, record, requests } = await fleet(reply);
    record('a');
    expect((await send()).error).toContain(cause);
    expect(requests).toHaveLength(1);
    expect(await send()).toMatchObject({ sent: 1 });
  });

  it('skips only a bad batch when told to', async () => {
    const { send, record } = await fleet({ status: 401 }, { status: 400 });
    record('a');
    expect(await send(true)).toMatchObject({ rejected: 0, error: expect.stringContaining('401') });
    expect(await send(true)).toMatchObject({ rejected: 1 });
    expect(await send()).toMatchObject({ sent: 0 });
  });

  it('counts a partial success, and does not send it again', async () => {
    const body = '{"partialSuccess":{"rejectedLogRecords":"1","errorMessage":"too old"}}';
    const { send, record, requests } = await fleet({ body });
    record('a', 'b');
    expect(await send()).toMatchObject({ sent: 1, rejected: 1, warnings: ['too old'] });
    await send();
    expect(requests).toHaveLength(1);
  });

  it('waits for the end of a line, counts damage, and picks up a late write to an earlier file', async () => {
    const { send, record, subjects, fill, fileAt, line } = await fleet();
    record('a');
    fill(1);
    record('b');
    const late = line('late');
    appendFileSync(fileAt(1), `garbage\n${late.slice(0, 50)}`);
    expect(await send()).toMatchObject({ sent: 2, unreadable: 1 });
    appendFileSync(fileAt(1), late.slice(50));
    await send();
    expect(subjects()).toEqual(['a', 'b', 'late']);
  });

  it('tells the person and the collector once that rotation has outrun it', async () => {
    const { send, record, subjects, fileAt, line, fill } = await fleet(...OUTAGE, ...OUTAGE);
    record('a');
    await send();
    writeFileSync(fileAt(34), line('b'));
    fill(34);
    record('c');
    expect(await send()).toMatchObject({ lostFiles: 33, sent: 0 });
    expect(await send()).toMatchObject({ lostFiles: 33, sent: 2, warnings: [expect.stringContaining('outrun')] });
    rmSync(fileAt(34));
    expect(await send()).toMatchObject({ lostFiles: 0 });
    expect(subjects()).toEqual(['gap', 'b', 'c']);
  });

  it('starts again on a ledger that was deleted', async () => {
    const { send, record, subjects, fileAt } = await fleet();
    record('a');
    await send();
    rmSync(fileAt(1));
    record('b', 'c');
    await send();
    expect(subjects()).toEqual(['a', 'gap', 'b', 'c']);
  });

  it('refuses a damaged cursor, and a second export at once', async () => {
    const { send, record, home, subjects } = await fleet();
    record('a');
    const errors = (await Promise.all([send(), send()])).flatMap(({ error }) => error ?? []);
    expect(errors).toEqual(['Another export to this collector is running.']);
    const folder = locationsOf(home).exports;
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), '{');
    expect((await send()).error).toContain('is damaged');
    expect(subjects()).toEqual(['a']);
  });
});

describe('the collector', () => {
  it.each([
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'https://c.test/otlp/' }, 'https://c.test/otlp/v1/logs'],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'https://c.test/v1/logs' }, 'https://c.test/v1/logs'],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'x', OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: 'https://c.test/in' }, 'https://c.test/in'],
  ])('is found in %j', (env, url) => expect(collectorFrom(env, '1').url).toBe(url));

  it.each([
    [{}, undefined, /--endpoint/],
    [{}, 'c.test:4318', /http:\/\//],
    [{}, 'https://me:pw@c.test', /credentials/],
    [{ OTEL_EXPORTER_OTLP_HEADERS: 'token' }, 'https://c.test', /key=value/],
    [{ OTEL_EXPORTER_OTLP_HEADERS: 'a=b%0Ac' }, 'https://c.test', /no header can/],
  ])('is refused for %j and %s', (env, url, message) => expect(() => collectorFrom(env, '1', url)).toThrow(message));
});
