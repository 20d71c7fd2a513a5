import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { examineDaemon } from '../../../src/app/doctor/daemon.ts';
import { scratchHome } from '../../support/scratch-home.ts';

test('the daemon is reported as absent, failed or answering', async () => {
  const { home, write, run } = scratchHome();
  expect(await examineDaemon(home)).toMatchObject({ status: 'ok', text: expect.stringContaining('not running') });
  utimesSync(write('.local/state/gatehouse/daemon/claim', '\n'), 0, 0);
  expect(await examineDaemon(home)).toMatchObject({ status: 'warning' });
  run(['daemon', 'start']);
  expect(await examineDaemon(home)).toMatchObject({ status: 'ok', text: expect.stringContaining('answers') });
});
