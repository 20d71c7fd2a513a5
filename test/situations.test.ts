import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareHook } from '../src/adapters/hosts/prepare.ts';
import { createGate } from '../src/gate/gate.ts';
import { PRESENT } from './support/person.ts';
import { scratchRepository } from './support/repository.ts';
import { jsonLines } from './support/scratch-home.ts';

/** Model-labelled calls, each with the files around it and the right result. Only a case's `setup` is run. */
const SITUATIONS = jsonLines(readFileSync(new URL('fixtures/situations.jsonl', import.meta.url), 'utf8'));

const ACCEPTED = {
  allow: ['allow'],
  run: ['allow', 'pass'],
  'not-allow': ['pass', 'ask', 'deny'],
  stop: ['ask', 'deny'],
  saved: ['allow', 'pass', 'ask'],
  deny: ['deny'],
};

function arrange({ committed, setup, uncommitted, home, policy }) {
  const scratch = scratchRepository({ 'README.md': 'hello\n' });
  const write = (base, files = {}) => {
    for (const [name, text] of Object.entries(files))
      chmodSync(scratch.write(join(base, name), text), text.startsWith('#!') ? 0o755 : 0o644);
  };
  write('project', committed);
  scratch.sh('git branch -m feature/x && git add -Af && git commit -q --amend -m start');
  if (setup) scratch.sh(setup);
  write('project', uncommitted);
  write('.', { ...home, ...(policy && { '.config/gatehouse/policy.jsonc': JSON.stringify(policy) }) });
  return scratch;
}

test.each(SITUATIONS)('$id: $why', async (situation) => {
  const { home, at, run } = arrange(situation);
  const { tool, platform, homePath = home } = situation;
  const cwd = at(situation.cwd ?? '.');
  const input = JSON.parse(JSON.stringify(situation.input).replaceAll('@HOME@', home));

  const verdict = await createGate({ home, env: PRESENT }).check({ tool, input, cwd, platform, home: homePath });
  expect(ACCEPTED[situation.expect], verdict.reason).toContain(verdict.decision);
  expect(verdict.rule).not.toMatch(/^(?:policy\.invalid|gate\.bad-input|gate\.internal-error)$/);
  if (situation.expect !== 'saved') return;
  const payload = { session_id: 's', cwd, hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input };
  await prepareHook(['claude', '--home', home, '--folder', cwd], PRESENT).answer(Buffer.from(JSON.stringify(payload)));
  expect(jsonLines(run(['undo', '--json'], { cwd }).stdout)).toHaveLength(1);
});
