import { expect, it } from 'vitest';
import { BATCH } from '../../../src/core/call.ts';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { judged } from '../../support/ledger-records.ts';

it('records the files of a patch without their contents', () => {
  const calls = [
    { tool: 'Write', input: { file_path: 'a', content: 'private' } },
    { tool: 'MultiEdit', input: { file_path: 'b', edits: [{ old_string: 'x', new_string: 'private' }] } },
  ];
  expect(toRecord(judged('', {}, { tool: BATCH, input: { calls } })).call?.input).toEqual({
    calls: [
      { tool: 'Write', input: { file_path: 'a' } },
      { tool: 'MultiEdit', input: { file_path: 'b' } },
    ],
  });
});
