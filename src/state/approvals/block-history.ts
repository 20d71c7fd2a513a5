import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KIB } from '../../core/text/units.ts';
import {
  attempt,
  inspect,
  makePrivateFolder,
  namesIn,
  readJson,
  removeIdle,
  writeAtomically,
} from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { locationsOf } from '../../platform/locations.ts';
import { SESSION_KEPT_MS } from '../session/session.ts';

/**
 * What one session has built up with the person. Each fact is a small file that is named by the identity of some
 * effects, so hooks need no lock, a retry adds nothing, and a look-up costs the same however long the session is.
 */

export interface BlockCounts {
  readonly inRow: number;
  readonly inAll: number;
}

export interface Standing {
  /** How many different blocks there have been, apart from those of `key`. */
  blocks(key?: string): BlockCounts;
  addBlock(key: string): void;
  /** Ends the row of blocks. */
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

interface Fact {
  readonly v: 1;
  readonly key?: string;
  readonly subject: string;
}

type Shelf = 'row' | 'blocks' | 'asked' | 'accepted' | 'confirmed';

const FACT_BYTES = 256 * KIB;

export function openStanding(home: string, session: string): Standing {
  const root = locationsOf(home).standing;
  const folder = join(root, nameFor(session));
  const at = (shelf: Shelf, name?: string): string => join(folder, shelf, name === undefined ? '' : `${name}.json`);
  const filesOn = (shelf: Shelf): string[] =>
    namesIn(at(shelf)).flatMap((name) => (name.endsWith('.json') ? [join(at(shelf), name)] : []));
  const subjectsOn = (shelf: Shelf): string[] => filesOn(shelf).flatMap((file) => readFact(file)?.subject ?? []);

  function write(file: string, key?: string, subject = ''): void {
    if (!inspect(folder)) removeIdle(root, SESSION_KEPT_MS);
    writeAtomically(file, JSON.stringify({ v: 1, key, subject } satisfies Fact));
  }

  return {
    blocks(key) {
      const count = (shelf: Shelf): number => filesOn(shelf).filter((file) => file !== at(shelf, key)).length;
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
      const fact = readFact(asked);
      if (!fact) return;
      makePrivateFolder(at('accepted'));
      renameSync(asked, at('accepted', nameFor(call)));
      if (fact.key) write(at('confirmed', fact.key), fact.key, fact.subject);
    },
    accepted: () => subjectsOn('accepted'),
    confirm: (key, subject) => write(at('confirmed', key), key, subject),
    unconfirm: (key) => rmSync(at('confirmed', key), { force: true }),
    isConfirmed: (key) => readFact(at('confirmed', key))?.key === key,
    confirmed: () => subjectsOn('confirmed'),
    clear: () => rmSync(folder, { recursive: true, force: true }),
  };
}

function readFact(file: string): Fact | undefined {
  const fact = readJson<Fact>(file, FACT_BYTES);
  return fact?.v === 1 && /^\w*$/.test(fact.key ?? '') && typeof fact.subject === 'string' ? fact : undefined;
}
