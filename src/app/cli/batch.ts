import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { subjectOf } from '../../core/call.ts';
import { LIMITS } from '../../core/limits.ts';
import { isRecord, readJsonObject, verdictOnFailure } from '../../core/read-call.ts';
import { render } from '../../core/render.ts';
import { decodeText } from '../../core/text/decode.ts';
import { DECISIONS, isStopped } from '../../core/verdict.ts';
import type { Gate } from '../../gate/gate.ts';
import { readLines } from '../../platform/lines.ts';
import type { Case } from '../evaluation/tally.ts';
import { firstPart, paint, print, printJson, visible } from './terminal.ts';
import { showDecision, titleOf } from './verdict-view.ts';

const SUBJECT_WIDTH = 90;

/** Judges each line as it arrives, no faster than the output is read. */
export async function* checkLines(gate: Gate, input: Readable = process.stdin): AsyncGenerator<Case> {
  let line = 0;
  for await (const bytes of readLines(input, LIMITS.payloadBytes)) {
    line += 1;
    if (bytes.length <= LIMITS.payloadBytes && decodeText(bytes).trim() === '') continue;
    yield { line, ...(await checkLine(gate, bytes)) };
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
}

async function checkLine(gate: Gate, bytes: Buffer): Promise<Omit<Case, 'line'>> {
  try {
    const call = readJsonObject(bytes);
    return { call, verdict: await gate.check(call) };
  } catch (error) {
    return { verdict: render(verdictOnFailure(error)) };
  }
}

/** One verdict a line, as JSON. */
export async function printBatch(gate: Gate): Promise<void> {
  for await (const { verdict } of checkLines(gate)) printJson(verdict);
}

/** One call a line, the reason under each that is stopped, and the totals. */
export async function showBatch(gate: Gate): Promise<void> {
  const counts = { allow: 0, pass: 0, ask: 0, deny: 0 };
  for await (const checked of checkLines(gate)) {
    const { decision, rule, reason } = checked.verdict;
    counts[decision] += 1;
    print(`${showDecision(decision)}  ${firstPart(nameOf(checked), SUBJECT_WIDTH)}  ${paint('dim', rule)}`);
    if (isStopped(checked.verdict)) print(`       ${visible(reason)}`);
  }
  print('', DECISIONS.map((decision) => `${counts[decision]} ${decision}`).join(', '));
}

function nameOf({ line, call }: Case): string {
  const { tool, input } = call ?? {};
  if (typeof tool !== 'string' || !isRecord(input)) return `line ${line}`;
  return titleOf(tool, subjectOf({ tool, input }));
}
