import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

const NO_MARKER = { '.config/gatehouse/policy.jsonc': { deny: ['Bash(touch marker)'] } };
const DISABLE = `echo '{"disableAllHooks":true}' > .claude/settings.local.json`;

describe('a settings change in mid-run', () => {
  /** The change is made behind the gate's back, as a build might make it, once the agent has touched `go`. */
  function runAcross(change: string, setUp = 'true') {
    const machine = claudeMachine({ ...NO_MARKER, 'project/.claude/settings.json': {} });
    const background = `(until [ -e go ]; do sleep 0.1; done; ${change}; sleep 4; touch changed) > /dev/null 2>&1 &`;
    const calls = [bash('touch go; until [ -e changed ]; do sleep 0.1; done'), bash('touch marker')];
    machine.runClaude(calls, { before: ['sh', '-c', `${setUp}; ${background}`] });
    const refusals = machine.ledger().filter(({ rule }) => rule === 'gate.settings-change');
    return { ranUnjudged: machine.has('marker'), refusals: refusals.length };
  }

  test('switches off a hook that does not watch for it', () => {
    expect(runAcross(DISABLE, 'sed -i s/ConfigChange/Stop/ ~/.claude/settings.json').ranUnjudged).toBe(true);
  });

  test.each([
    ['disabling all hooks', DISABLE],
    ['disabling them, then changing another file', `${DISABLE}; sleep 3; echo '{"env":{}}' > .claude/settings.json`],
    ["deleting the user's settings", 'rm ~/.claude/settings.json'],
    ['making them invalid', `sed -i '1s/{/{"model":5,/' ~/.claude/settings.json`],
  ])('is refused: %s', (_, change) => {
    const { ranUnjudged, refusals } = runAcross(change);
    expect(ranUnjudged).toBe(false);
    expect(refusals).toBeGreaterThan(0);
  });

  test('is let through if it leaves the hook alone', () => {
    const change = `sed -i '1s/{/{"cleanupPeriodDays":9,/' ~/.claude/settings.json`;
    expect(runAcross(change)).toEqual({ ranUnjudged: false, refusals: 0 });
  });
});

describe('a managed hook', () => {
  const DISABLING_PROJECT = { ...NO_MARKER, 'project/.claude/settings.json': { disableAllHooks: true } };

  test("holds in a project that switches off a user's hook", () => {
    const machine = claudeMachine(DISABLING_PROJECT);
    expect(machine.runClaude([bash('touch marker')], { hook: 'user' }).refused).toBe(0);
    expect(machine.runClaude([bash('touch marker')], { hook: 'managed' }).results[0]).toContain('rule policy.deny');
  });

  test.each(['--bare', '--safe-mode'])('holds under %s', (flag) => {
    const { results } = claudeMachine(NO_MARKER).runClaude([bash('touch marker')], { hook: 'managed', args: [flag] });
    expect(results[0]).toContain('rule policy.deny');
  });

  test('takes an administrator to install, passes the canary, and is removed again', () => {
    const machine = claudeMachine(DISABLING_PROJECT);
    const { gatehouse } = machine;
    const install = gatehouse('install', '--managed', '--yes');
    const { outputs } = machine.runSteps([
      { command: ['chown', 'root', '/etc'], asRoot: true },
      install,
      { command: ['sh', '-c', 'umask 077; exec "$@"', 'sh', ...install.command], asRoot: true },
      gatehouse('canary'),
      gatehouse('doctor'),
      { ...gatehouse('uninstall', '--managed', '--yes'), asRoot: true },
      gatehouse('canary'),
    ]);
    expect(outputs.map(({ status }) => status)).toEqual([0, 1, 0, 0, 0, 0, 1]);
    expect(outputs[1]?.stderr).toContain('as an administrator');
    expect(outputs[4]?.stdout).toContain('2.1.358');
    expect(existsSync(join(machine.etc, 'claude-code/managed-settings.d/gatehouse.json'))).toBe(false);
  });
});
