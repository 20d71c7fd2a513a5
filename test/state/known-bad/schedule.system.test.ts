import { chmodSync, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { SYSTEM_PATH, scratchHome } from '../../support/scratch-home.ts';

const CRONTAB = `#!/bin/sh
if [ "$1" = - ]; then cat > "$HOME/table"; else cat "$HOME/table"; fi`;

/** A home with a stand-in for `crontab`, and no feeds. */
function cronHome(name?: string) {
  const home = scratchHome({ '.config/gatehouse/policy.jsonc': { knownBad: { feeds: [] } } }, name);
  const crontab = home.write('bin/crontab', CRONTAB);
  chmodSync(crontab, 0o755);
  return { ...home, options: { env: { PATH: `${dirname(crontab)}:${SYSTEM_PATH}` } } };
}

test("a schedule is one line among the user's own, which runs the update", () => {
  const home = cronHome("it's 100% $HOME");
  const own = '# mine\n\n0 0 * * * backup\n';
  home.write('table', own);
  home.run(['known-bad', 'schedule'], home.options);
  home.run(['known-bad', 'schedule'], home.options);
  const [, command = ''] = /^\d+ \*\/6 \* \* \* (.*) >\/dev\/null.*\n$/.exec(home.read('table').replace(own, '')) ?? [];
  expect(command).not.toMatch(/[^\\]%/);
  const ran = home.spawn('sh', ['-c', `${command.replace(/known-bad update$/, 'known-bad status --json')}`]);
  expect(JSON.parse(ran.stdout).file).toContain(home.home);

  home.run(['known-bad', 'schedule', '--off'], home.options);
  expect(home.read('table')).toBe(own);
});

test('a table that cannot be read is not overwritten', () => {
  const home = cronHome();
  home.write('bin/crontab', CRONTAB.replace('else cat "$HOME/table"', 'else echo denied >&2; exit 1'));
  expect(home.run(['known-bad', 'schedule'], home.options).stderr).toContain('crontab failed: denied');
  expect(existsSync(`${home.home}/table`)).toBe(false);
});

test('install offers the fetch and the refresh, but not with --yes', async () => {
  const home = cronHome();
  const install = (...flags: string[]) =>
    home.agreeOnTerminal(['install', 'claude', ...flags], /Fetch the list/, home.options.env);
  expect(await install('--yes')).not.toMatch(/malware|feeds|refresh/i);
  expect(await install()).toMatch(/Fetch the list.*lists no feeds.*Refresh that list/s);
  expect(existsSync(`${home.home}/table`)).toBe(false);
});

test('uninstall says that a schedule remains', () => {
  const home = cronHome();
  const uninstall = () => home.run(['uninstall', 'claude', '--yes'], home.options).stdout;
  expect(uninstall()).not.toContain('schedule');
  home.run(['known-bad', 'schedule'], home.options);
  expect(uninstall()).toContain('gatehouse known-bad schedule --off');
});
