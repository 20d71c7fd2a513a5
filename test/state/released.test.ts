import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readCursor } from '../../src/app/export/cursor.ts';
import { locationsOf } from '../../src/platform/locations.ts';
import { DELIVERY_FILE, queuedFiles } from '../../src/state/alerts/queue.ts';
import { readGrants } from '../../src/state/approvals/grants.ts';
import { openApprovalHistory } from '../../src/state/approvals/history.ts';
import { openRequests } from '../../src/state/approvals/requests.ts';
import { keptInstructions } from '../../src/state/classifier/instructions.ts';
import { takeFacts } from '../../src/state/classifier/notes.ts';
import { pinsOf } from '../../src/state/classifier/pins.ts';
import { promptDigest, readPrompts } from '../../src/state/classifier/prompts.ts';
import { knownBadList } from '../../src/state/known-bad/look-up.ts';
import { readVerdicts } from '../../src/state/ledger/ledger.ts';
import { isTrusted } from '../../src/state/policy/trust.ts';
import { isHalted } from '../../src/state/recovery/halted.ts';
import { readHookParents } from '../../src/state/recovery/hook-parents.ts';
import { readInterventions } from '../../src/state/recovery/interventions.ts';
import { openMarks } from '../../src/state/session/marks.ts';
import { listSessions, openSession } from '../../src/state/session/session.ts';
import STATE from '../fixtures/released-state.json' with { type: 'json' };
import { scratchHome } from '../support/scratch-home.ts';

const PROJECT = '/home/user/project';

// The release's saves are restored in `undo.test.ts`.
test('a state folder that the release wrote opens whole', () => {
  const files = Object.entries(STATE).map(([path, content]) => [
    `.local/state/gatehouse/${path}`,
    typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'),
  ]);
  const { home } = scratchHome(Object.fromEntries(files));
  const { state, knownBad } = locationsOf(home);
  vi.setSystemTime('2026-12-31T10:00:00Z');
  onTestFinished(() => void vi.useRealTimers());

  expect([...readVerdicts(home)].map(({ decision }) => decision)).toEqual(['deny', 'allow', 'deny', 'ask', 'deny']);
  const cursor = Object.keys(STATE).find((path) => path.startsWith('exports/')) ?? '';
  expect(readCursor(join(state, cursor))).toMatchObject([{ number: 1, offset: 5366 }]);

  expect(listSessions(home)).toMatchObject([{ id: 's1', workspace: PROJECT }]);
  expect(openSession(home, 's1', PROJECT).startCommit(`${PROJECT}/.git`, () => 'later')).toMatch(/^efaf6fdb/);
  expect(openMarks(home).at(`${PROJECT}/tool.sh`)).toMatchObject([{ kind: 'downloaded', mark: { v: 1 } }]);

  expect(isTrusted(home, `${PROJECT}/.gatehouse/policy.jsonc`, '{"allow":["Bash(bd *)"]}\n')).toBe(true);
  expect(readGrants(home).map(({ grant }) => grant?.subject)).toEqual([{ program: 'railway' }, { program: 'curl' }]);
  const requests = openRequests(home).list();
  expect(requests.map(({ input }) => input.command)).toEqual(['rm notes.txt', 'shipit release']);
  const history = openApprovalHistory(home, 's1');
  expect(history.blocks()).toEqual({ inRow: 1, inAll: 2 });
  expect(history.accepted()).toEqual(['git push --force origin main']);

  expect(pinsOf(home, 's1').map(({ subject }) => subject)).toEqual(['rm notes.txt', 'shipit release']);
  expect(readPrompts(home, 's1')).toMatchObject([{ digest: promptDigest('Tidy up.'), byAgent: false }]);
  expect(keptInstructions(home, 's1', PROJECT)).toEqual([{ name: 'AGENTS.md', text: 'Use tabs.\n' }]);
  const download = { session: 's1', tool: 'Bash', input: { command: 'curl -o tool.sh https://example.com/tool.sh' } };
  expect(takeFacts(home, download)).toEqual([expect.stringContaining('content from the network')]);

  expect(isHalted(home, 's1')).toBe(true);
  expect(readHookParents(home)).toMatchObject([{ session: 's1', host: 'claude' }]);
  expect(readInterventions(home, 's1')).toMatchObject([{ action: 'halt', processes: [{}, { command: 'sleep 100' }] }]);
  expect(queuedFiles(home).map(DELIVERY_FILE.read)).toMatchObject([{ alert: { event: 'floor' } }]);
  expect(knownBadList(knownBad).find([{ kind: 'npm', name: 'evil' }])).toMatchObject([{ versions: ['1.0.0'] }]);
});
