import { expect, test } from 'vitest';
import { claudeTranscript } from '../src/adapters/hosts/claude/transcript.ts';
import { citationIn } from '../src/adapters/hosts/message.ts';
import { refusalRecorder } from '../src/adapters/sandbox/refusals.ts';
import { shapeOf } from '../src/app/suggest/shapes.ts';
import { globName } from '../src/core/policy/match/glob.ts';
import { splitLines } from '../src/state/known-bad/format.ts';
import { readRow } from '../src/state/known-bad/row.ts';
import { userRow } from './support/classifier.ts';
import { hookHome } from './support/hook.ts';
import { NOWHERE } from './support/judge.ts';

// Each of these takes a moment, and would take minutes if a regular expression went over the text again and again.
const long = (part: string, length = 2_000_000) => part.repeat(length / part.length);

test('a citation that does not close is none', () => {
  expect(citationIn(`[layer floor, rule ${long('a')}`)).toBeUndefined();
});

test('brackets of a glob that do not close are text', () => {
  const open = long('[', 500_000);
  const fits = globName(`[a-c]\\]${open}`);
  expect([`b]${open}`, 'b]['].map((text) => fits({ text, open: false }))).toEqual([true, false]);
});

test('a line of a known-bad list that does not end is left out', () => {
  expect(splitLines(`a\tb\n${long('c')}`)).toEqual([{ key: 'a', line: 'a\tb\n' }]);
});

test('a cell of blanks and lines is no package name', () => {
  expect(() => readRow({ ecosystem: 'npm', name: `a@${long(' ')}1\n2` }, 'id')).toThrow('not a package name');
});

test('an MCP tool whose long name ends oddly gets no grant', () => {
  expect(shapeOf({ ...NOWHERE, tool: `mcp__${long('a__')}*`, input: {} }, []).exact).toBeUndefined();
});

test('arguments of a slash command that do not close are left out', async () => {
  const typed = `<command-name>/ship</command-name>${long('<command-args>', 8_000_000)}`;
  const file = hookHome().write('transcript.jsonl', `${JSON.stringify(userRow(typed, { promptSource: 'sdk' }))}\n`);
  expect(await claudeTranscript({ file })(new AbortController().signal)).toEqual([{ kind: 'message', text: '/ship' }]);
});

test("the sandbox's long reports are recorded", () => {
  const { home, ledger } = hookHome();
  const reports = [
    long('deny'),
    `${long('deny a ')}\n`,
    `deny openat /${long('a')}`,
    `deny openat /${long('.tmp')}!`,
    `deny network-outbound a${long(' (')}\n`,
  ];
  reports.forEach(refusalRecorder({ ...NOWHERE, home }, () => undefined));
  expect(ledger()).toHaveLength(reports.length);
});
