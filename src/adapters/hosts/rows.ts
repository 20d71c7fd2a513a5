import { createReadStream } from 'node:fs';
import defer * as readline from 'node:readline';
import { LIMITS } from '../../core/limits.ts';
import { isRecord } from '../../core/read-call.ts';
import { attempt, inspectTarget } from '../../platform/files.ts';
import { readJson } from '../../platform/json-file.ts';

/** The records that hosts keep. No host documents their fields, so what does not show where it came from is passed over. */

/** The objects of a JSON Lines file, if there is one. The host may still be writing the last. */
export async function* readRows<Row>(file: string, signal?: AbortSignal): AsyncGenerator<Row> {
  if (!inspectTarget(file)?.isFile()) return;
  for await (const line of readline.createInterface({
    input: createReadStream(file, { signal }),
    crlfDelay: Infinity,
  })) {
    const row = attempt(() => JSON.parse(line));
    if (isRecord(row)) yield row as Row;
  }
}

/** The value of a JSON file; `undefined` if it cannot be read. */
export function readValue(file: string): unknown {
  return readJson(file, LIMITS.payloadBytes);
}
