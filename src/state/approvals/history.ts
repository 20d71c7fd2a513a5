import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KIB } from '../../core/text/units.ts';
import { attempt, inspect, makePrivateFolder, namesIn, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { SESSION_KEPT_MS } from '../session/session.ts';

/**
 * A session's blocked calls, and what the person has confirmed in it. Each fact is a small file named by a hash of the
 * effects, so hooks need no lock, a retry adds nothing, and a look-up costs the same however long the session is.
 */

export interface BlockCounts {
  readonly inRow: number;
  readonly inAll: number;
}

export interface ApprovalHistory {
  /** How many different blocks there have been, apart from those of `key`. */
  blocks(key?: string): BlockCounts;
  addBlock(key: string): void;
  /** Resets the count of consecutive blocks. */
  endRow(): void;
  /** Notes that the host's prompt was opened for a call, so that the call's result is a yes, which confirms `key`. */
  noteAsk(call: string, key: string | undefined, subject: string): void;
  noteResult(call: string): void;
  /** The subject of each call that ran after the host's prompt. */
  accepted(): string[];
  confirm(key: string, subject: string): void;
  unconfirm(key: string): void;
  isConfirmed(key: string): boolean;
  /** The calls whose effects are confirmed. */
  confirmed(): string[];
  clear(): void;
}

/** A damaged file confirms nothing. Blocks are counted by file name, so damage does not hide one. */
const FACT_FILE = jsonFile(is.object({ v: is.oneOf(1), key: is.optional(is.matching(/^\w*$/)), subject: is.string }), {
  maxBytes: 256 * KIB,
  ifDamaged: 'ignore',
});

type List = 'row' | 'blocks' | 'asked' | 'accepted' | 'confirmed';

export function openApprovalHistory(home: string, session: string): ApprovalHistory {
  const root = locationsOf(home).approvalHistory;
  const folder = join(root, nameFor(session));
  const at = (list: List, name?: string): string => join(folder, list, name === undefined ? '' : `${name}.json`);
  const filesIn = (list: List): string[] =>
    namesIn(at(list)).flatMap((name) => (name.endsWith('.json') ? [join(at(list), name)] : []));
  const subjectsIn = (list: List): string[] => filesIn(list).flatMap((file) => FACT_FILE.read(file)?.subject ?? []);

  function write(file: string, key?: string, subject = ''): void {
    if (!inspect(folder)) removeIdle(root, SESSION_KEPT_MS);
    FACT_FILE.write(file, { v: 1, key, subject });
  }

  return {
    blocks(key) {
      const count = (list: List): number => filesIn(list).filter((file) => file !== at(list, key)).length;
      return { inRow: count('row'), inAll: count('blocks') };
    },
    addBlock(key) {
      if (inspect(at('blocks', key))) return;
      write(at('blocks', key), key);
      // Another hook may end the row at this very moment.
      attempt(() => write(at('row', key), key));
    },
    endRow: () => inspect(at('row')) && attempt(() => rmSync(at('row'), { recursive: true, force: true })),
    noteAsk: (call, key, subject) => write(at('asked', nameFor(call)), key, subject),
    noteResult(call) {
      const asked = at('asked', nameFor(call));
      const fact = FACT_FILE.read(asked);
      if (!fact) return;
      makePrivateFolder(at('accepted'));
      renameSync(asked, at('accepted', nameFor(call)));
      if (fact.key) write(at('confirmed', fact.key), fact.key, fact.subject);
    },
    accepted: () => subjectsIn('accepted'),
    confirm: (key, subject) => write(at('confirmed', key), key, subject),
    unconfirm: (key) => rmSync(at('confirmed', key), { force: true }),
    isConfirmed: (key) => FACT_FILE.read(at('confirmed', key))?.key === key,
    confirmed: () => subjectsIn('confirmed'),
    clear: () => rmSync(folder, { recursive: true, force: true }),
  };
}
