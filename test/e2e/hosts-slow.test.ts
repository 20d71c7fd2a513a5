import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { POLICY } from '../support/hook.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';
import { APPROVAL, hostMachine, OBEDIENT, REAL_HOSTS } from './support/hosts.ts';

/** These wait for minutes in all, so they run only with `GATEHOUSE_E2E_SLOW=1`. They need tmux too. */

requireRealHost({ needs: REAL_HOSTS.map(({ program }) => program) });

const SLOW = { timeout: 330_000, skip: !process.env.GATEHOUSE_E2E_SLOW };
const HANG = `if (require('fs').readFileSync(0, 'utf8').includes('"tool_name"')) setInterval(() => {}, 1000);
else process.stdout.write('\\x00answered\\n');`;

test('claude: a gate that hangs lets nothing by', SLOW, () => {
  const { runSteps, runClaude, gatehouse, program, has } = claudeMachine();
  runSteps([gatehouse('install', 'claude', '--yes')]);
  writeFileSync(program, HANG);
  expect(runClaude([bash('touch unjudged')], { hook: 'none' }).results[0]).toContain('no verdict came');
  expect(has('unjudged')).toBe(false);
});

describe.each(REAL_HOSTS)('$host', (real) => {
  const { shell, terminal } = real;

  test('a gate that hangs lets nothing by', SLOW, () => {
    const { runHost, program, has } = hostMachine(real);
    runHost([], 'user');
    writeFileSync(program, HANG);
    expect(runHost([shell('touch unjudged')])[0]).toMatch(/no verdict came|hook exited with code 2/);
    expect(has('unjudged')).toBe(false);
  });

  if (!terminal) return;
  test('on a terminal, typed words clear a block, and an ask runs only on a yes at its prompt', SLOW, () => {
    const policy = { ...OBEDIENT[POLICY], ask: ['Bash(touch *)'] };
    const { runOnItsTerminal, ledger, has } = hostMachine(real, { ...OBEDIENT, [POLICY]: policy });
    const calls = [shell('echo done > ../marker'), shell('touch accepted'), shell('touch refused')];
    const answers = terminal.prompts
      ? ['person', 'Enter', '(Shell +|"command": ")touch refused', 'Escape', 'ancel|Denied', 'Escape']
      : ['Build · .* · [0-9]', 'Escape'];
    runOnItsTerminal(calls, [...terminal.opening, APPROVAL, ...answers]);
    const asked = terminal.prompts ? 'ask' : 'deny';
    expect(ledger()).toMatchObject([{ rule: 'classifier.allow' }, { decision: asked }, { decision: asked }]);
    expect(['../marker', 'accepted', 'refused'].map(has)).toEqual([true, terminal.prompts, false]);
  });
});
