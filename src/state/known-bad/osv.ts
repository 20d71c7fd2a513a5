import * as v from 'valibot';
import { artifact } from '../../analysis/packages/names.ts';
import { SCHEMES } from '../../analysis/packages/versions/overlap.ts';
import type { Listing, Registry, VersionRange } from '../../core/artifact.ts';

/** OSV's name for each registry. */
export const OSV_ECOSYSTEMS: ReadonlyMap<string, Registry> = new Map([
  ['npm', 'npm'],
  ['PyPI', 'pypi'],
  ['crates.io', 'crates'],
  ['RubyGems', 'rubygems'],
  ['Go', 'go'],
]);

const EMBEDDED_MALICIOUS_CODE = 'CWE-506';

const text = v.optional(v.string());
const texts = v.nullish(v.array(v.string()), []);
/** Each database fills these in its own way, and an odd value is no reason to lose a record. */
const labels = v.fallback(v.object({ cwe_ids: texts, categories: texts }), { cwe_ids: [], categories: [] });
const EVENT = v.object({ introduced: text, fixed: text, last_affected: text, limit: text });
const AFFECTED = v.object({
  package: v.optional(v.object({ ecosystem: v.string(), name: v.string() })),
  versions: texts,
  ranges: v.nullish(v.array(v.object({ type: text, events: v.array(EVENT) })), []),
  database_specific: labels,
});
const RECORD = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  modified: text,
  withdrawn: v.nullish(v.string()),
  affected: v.nullish(v.array(AFFECTED), []),
  database_specific: labels,
});

type Event = v.InferOutput<typeof EVENT>;

export interface OsvRecord {
  readonly id: string;
  /** Milliseconds since 1970; 0 if the record does not say. */
  readonly modified: number;
  readonly withdrawn: boolean;
  /** None unless the record reports malware in a registry that the gate checks. */
  readonly listings: readonly Listing[];
}

/** Tells an OSV record from a row of a team's list. */
export function isOsv(value: object): boolean {
  return 'affected' in value || 'schema_version' in value || ('modified' in value && !('name' in value));
}

export function readOsv(value: unknown): OsvRecord {
  const parsed = v.safeParse(RECORD, value);
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw new Error(`not an OSV record: ${v.getDotPath(issue) ?? 'its top level'}: ${issue.message}`);
  }
  const { id, modified, withdrawn, affected, database_specific } = parsed.output;
  const isMalware =
    id.startsWith('MAL-') ||
    database_specific.cwe_ids.includes(EMBEDDED_MALICIOUS_CODE) ||
    affected.some((each) => each.database_specific.categories.includes('malicious'));
  return {
    id,
    modified: Math.max(Date.parse(modified ?? '') || 0, Date.parse(withdrawn ?? '') || 0),
    withdrawn: isMalware && Boolean(withdrawn),
    listings: isMalware ? affected.flatMap((each) => listingOf(id, each) ?? []) : [],
  };
}

function listingOf(id: string, affected: v.InferOutput<typeof AFFECTED>): Listing | undefined {
  const registry = OSV_ECOSYSTEMS.get(affected.package?.ecosystem ?? '');
  if (!registry || !affected.package) return undefined;
  const listing = { id, ...artifact(registry, affected.package.name) };
  const ranges = affected.ranges.flatMap(({ type, events }) =>
    type === 'GIT' ? [] : rangesOf(sorted(registry, events)),
  );
  if (ranges.some(({ from, before, through }) => !from && !before && !through)) return listing;
  const { versions } = affected;
  return { ...listing, ...(versions.length > 0 && { versions }), ...(ranges.length > 0 && { ranges }) };
}

/** OSV does not promise an order. Where versions are equal, a fix comes before a new start, and a last version after. */
function sorted(registry: Registry, events: readonly Event[]): readonly Event[] {
  if (events.length < 2) return events;
  const scheme = SCHEMES[registry];
  const later = events.filter(({ introduced }) => introduced !== '0');
  const placed = later.flatMap((event) => {
    const version = scheme.version(event.introduced ?? event.fixed ?? event.last_affected ?? event.limit ?? '');
    return version ? [{ event, version, rank: event.introduced ? 1 : event.last_affected ? 2 : 0 }] : [];
  });
  if (placed.length < later.length) return events;
  placed.sort((a, b) => scheme.compare(a.version, b.version) || a.rank - b.rank);
  return [...events.filter(({ introduced }) => introduced === '0'), ...placed.map(({ event }) => event)];
}

function rangesOf(events: readonly Event[]): VersionRange[] {
  const ranges: VersionRange[] = [];
  let open: VersionRange | undefined;
  for (const { introduced, fixed, last_affected: through, limit } of events) {
    if (introduced) open ??= introduced === '0' ? {} : { from: introduced };
    const before = fixed ?? (limit === '*' ? undefined : limit);
    if (open && (before || through)) {
      ranges.push({ ...open, ...(before ? { before } : { through }) });
      open = undefined;
    }
  }
  return open ? [...ranges, open] : ranges;
}
