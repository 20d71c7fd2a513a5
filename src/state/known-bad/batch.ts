import { encode, keyOf, type ListEntry } from './format.ts';
import type { OsvRecord } from './osv.ts';

/** Problems past this many are counted, not kept. */
const PROBLEMS_KEPT = 20;

/** What replaces the entries of one identity: encoded, as a batch may hold a million. Empty text removes them. */
interface Change {
  readonly text: string;
  readonly modified: number;
}

/** An OSV record is replaced as a whole. A team's rows only add up, as two lists may well use the same id. */
export function identityOf(entry: ListEntry): string {
  return entry.modified === undefined ? `${keyOf(entry)}${JSON.stringify([entry.id, entry.versions])}` : entry.id;
}

/** All that was read from one source, before any of it reaches the list. */
export class Batch {
  readonly source: string;
  readonly changes = new Map<string, Change>();
  /** `skipped` records are not about malware, or are for a registry that the gate does not check. */
  readonly counts = { listed: 0, withdrawn: 0, skipped: 0, unreadable: 0 };
  readonly problems: string[] = [];
  /** The latest `modified` among the OSV records. */
  newest = 0;

  constructor(source: string) {
    this.source = source;
  }

  addRecord({ id, modified, withdrawn, listings }: OsvRecord): void {
    const entries = withdrawn ? [{ kind: 'withdrawn', name: id, id } as const] : listings;
    this.counts[withdrawn ? 'withdrawn' : listings.length > 0 ? 'listed' : 'skipped']++;
    this.newest = Math.max(this.newest, modified);
    if (modified < (this.changes.get(id)?.modified ?? 0)) return;
    const text = entries.map((entry) => encode({ ...entry, source: this.source, modified })).join('');
    this.changes.set(id, { text, modified });
  }

  addRow({ listings, withdrawn }: Pick<OsvRecord, 'listings' | 'withdrawn'>): void {
    this.counts[withdrawn ? 'withdrawn' : 'listed']++;
    for (const listing of listings) {
      const entry = { ...listing, source: this.source };
      this.changes.set(identityOf(entry), { text: withdrawn ? '' : encode(entry), modified: 0 });
    }
  }

  addProblem(where: string, cause: string): void {
    if (this.counts.unreadable++ < PROBLEMS_KEPT) this.problems.push(`${where}: ${cause}`);
  }

  get isEmpty(): boolean {
    return this.changes.size === 0;
  }
}
