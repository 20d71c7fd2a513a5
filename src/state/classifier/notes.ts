import { rmSync } from 'node:fs';
import type { Call } from '../../core/call.ts';
import { attempt, inspect } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import * as is from '../../platform/shape.ts';
import { sessionFile } from './folder.ts';

/** Facts about a call that wait for its result, and whether any result in a session looked like a prompt injection. */

const NOTE_LOG = jsonLog([logRecord('facts', { facts: is.array(is.string) }), logRecord('injection', {})], {
  ifDamaged: 'throw',
});
const INJECTION_FILE = 'injection.jsonl';

export function addFacts(home: string, call: Call, facts: readonly string[]): void {
  NOTE_LOG.append(factsFile(home, call), { v: 1, type: 'facts', facts });
}

/** Removes and returns a call's facts. They only inform the host, so none are returned if they cannot be read. */
export function takeFacts(home: string, call: Call): readonly string[] {
  const file = factsFile(home, call);
  const facts = attempt(() => NOTE_LOG.read(file).findLast((note) => note.type === 'facts')?.facts) ?? [];
  if (facts.length > 0) attempt(() => rmSync(file));
  return facts;
}

export function addInjection(home: string, session: string | undefined): void {
  NOTE_LOG.append(sessionFile(home, session, INJECTION_FILE), { v: 1, type: 'injection' });
}

/** The file's content is never read, so damage to it hides nothing. */
export function sawInjection(home: string, session: string | undefined): boolean {
  return inspect(sessionFile(home, session, INJECTION_FILE)) !== undefined;
}

function factsFile(home: string, { session, tool, input }: Call): string {
  return sessionFile(home, session, `facts-${nameFor(JSON.stringify([tool, input.command ?? input.file_path]))}.jsonl`);
}
