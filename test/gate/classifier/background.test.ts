import { expect, test } from 'vitest';
import { sessionBackground } from '../../../src/gate/classifier/background.ts';
import { notePrompt } from '../../../src/gate/classifier/submitted.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const said = (...texts: string[]) => texts.map((text) => ({ kind: 'message', text }));

/** The turns of a session whose host announced two prompts, and whose transcript gives each reading in turn. */
async function turnsAfter(...readings: string[][]) {
  const { home } = scratchHome();
  for (const text of ['Deploy it.', 'Stop.'])
    await notePrompt(home, { kind: 'prompt', text, workspace: home }, { session: 's1' });
  const transcript = async () => said(...((readings.length > 1 ? readings.shift() : readings[0]) ?? []));
  return sessionBackground(home, { session: 's1', workspace: home }, transcript).turns(AbortSignal.timeout(20_000));
}

test('a prompt that the host has announced and not yet written down is waited for', async () => {
  expect(await turnsAfter(['Deploy it.'], ['Deploy it.', 'Stop.'])).toEqual(said('Deploy it.', 'Stop.'));
});

test('one that never comes, as when a schedule wrote it, is given up on', async () => {
  expect(await turnsAfter(['Deploy it.'])).toEqual(said('Deploy it.'));
});
