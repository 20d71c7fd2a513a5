import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { announce, findChannel } from '../../src/adapters/sandbox/channel.ts';
import { holdStandIns } from '../../src/adapters/sandbox/stand-ins.ts';
import { nameFor } from '../../src/platform/hash.ts';
import { locationsOf } from '../../src/platform/locations.ts';
import { readOwnContainers } from '../../src/state/session/containers.ts';
import { openSession } from '../../src/state/session/session.ts';
import { scratchHome } from '../support/scratch-home.ts';

const STATE = '.local/state/gatehouse';

test("after a damaged line, which may have been a removal, earlier containers are not the session's", () => {
  const { home, write } = scratchHome();
  const created = '{"v":1,"type":"containers","created":[{"keys":["docker db"]}]}\n';
  const log = write(`${STATE}/containers/${nameFor('s1')}.jsonl`, created);
  expect(readOwnContainers(home, { session: 's1' })).toHaveLength(1);
  appendFileSync(log, '{"v":1,"type":"containers","removes":["dock');
  expect(readOwnContainers(home, { session: 's1' })).toEqual([]);
});

test("a record of the wrong shape in a session's log pins no new start commit", () => {
  const { home, project } = scratchHome();
  openSession(home, 's1', project);
  appendFileSync(join(locationsOf(home).sessions, `${nameFor('s1')}.jsonl`), '{"v":1,"type":"repository"}\n');
  expect(openSession(home, 's1', project).startCommit('/gone/.git', () => 'head')).toBeUndefined();
});

test('a hook in a sandbox whose channel is damaged fails', () => {
  const { home, write } = scratchHome();
  announce(home, process.pid).publish({});
  expect(findChannel(home)).toBeUndefined();
  write(`${STATE}/sandboxes/1-inside.json`, '{"v":1}');
  expect(() => findChannel(home)).toThrow('is damaged');
});

test('stand-ins stay while the record of another live run is damaged', async () => {
  const { home, project, write } = scratchHome();
  const guarded = join(project, '.mcp.json');
  const other = await holdStandIns(home, []);
  const [record] = readdirSync(locationsOf(home).standIns);
  const own = await holdStandIns(home, [guarded]);
  write(`${STATE}/stand-ins/${record}`, '{"v":1,"ty');
  await own.release();
  expect(existsSync(guarded)).toBe(true);
  await other.release();
});
