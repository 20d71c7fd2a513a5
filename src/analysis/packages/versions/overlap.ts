import type { Listing, Registry, VersionRange } from '../../../core/artifact.ts';
import { PYTHON_VERSIONS } from './pep440.ts';
import { GEM_VERSIONS } from './rubygems.ts';
import type { Constraint, Scheme } from './scheme.ts';
import { CARGO_VERSIONS, GO_VERSIONS, NPM_VERSIONS } from './semver.ts';

/** Calling a scheme's methods loads its library, so none is called for a package that is not listed. */
export const SCHEMES: Record<Registry, Scheme> = {
  npm: NPM_VERSIONS,
  pypi: PYTHON_VERSIONS,
  crates: CARGO_VERSIONS,
  rubygems: GEM_VERSIONS,
  go: GO_VERSIONS,
};

/** What an install asks for: one `version`, any that meets a `constraint`, or with neither, any at all. */
export interface Wanted {
  readonly version?: string;
  readonly constraint?: string;
}

export interface Overlap {
  /** How many of the wanted versions are bad. */
  readonly extent: 'all' | 'some';
  /** The listings that hold any of them. */
  readonly listings: readonly Listing[];
}

/** A longer constraint is assumed to allow any version, as the work grows with the square of its length. */
const LONGEST_CONSTRAINT = 512;
const ANY: Constraint = { allows: () => true, bounds: [] };

/**
 * Compares two sets of versions without knowing which were ever published. Between neighbouring bounds nothing
 * changes, so trying each bound and the version just above it tries every case.
 */
export function overlap(registry: Registry, wanted: Wanted, listings: readonly Listing[]): Overlap | undefined {
  if (listings.length === 0) return undefined;
  const outright = listings.filter(
    ({ versions, ranges }) => (!versions && !ranges) || (wanted.version && versions?.includes(wanted.version)),
  );
  if (outright.length > 0) return { extent: 'all', listings: outright };

  const scheme = SCHEMES[registry];
  const request = requested(scheme, wanted);
  const sets = listings.map((listing) => ({ listing, parts: badVersions(scheme, listing) }));
  const known = sets.flatMap(({ parts }) => parts.filter((part) => part !== undefined));
  const bounds = [scheme.lowest, ...[request, ...known].flatMap((part) => part.bounds)];
  const tried = bounds.flatMap((bound) => [bound, ...scheme.justAbove(bound)]).filter(request.allows);
  // A range that cannot be read may hold any version, and proves nothing about any.
  const touched = sets.filter(({ parts }) => parts.some((part) => !part || tried.some(part.allows)));
  if (touched.length === 0) return undefined;
  const all = tried.length > 0 && tried.every((version) => known.some((part) => part.allows(version)));
  return { extent: all ? 'all' : 'some', listings: touched.map(({ listing }) => listing) };
}

/** Whether a pinned version is among those wanted. */
export function meets(registry: Registry, version: string, wanted: Wanted): boolean {
  const scheme = SCHEMES[registry];
  const pinned = scheme.version(version);
  return pinned !== undefined && requested(scheme, wanted).allows(pinned);
}

function requested(scheme: Scheme, { version, constraint }: Wanted): Constraint {
  if (version) return exactly(scheme, version) ?? ANY;
  return (constraint && constraint.length <= LONGEST_CONSTRAINT ? scheme.constraint(constraint) : undefined) ?? ANY;
}

function exactly(scheme: Scheme, text: string): Constraint | undefined {
  const bound = scheme.version(text);
  return bound ? { allows: (version) => scheme.compare(version, bound) === 0, bounds: [bound] } : undefined;
}

function badVersions(scheme: Scheme, { versions = [], ranges = [] }: Listing): (Constraint | undefined)[] {
  return [
    // An invalid version matches only the identical text, and that comparison has already been made.
    ...versions.flatMap((text) => exactly(scheme, text) ?? scheme.constraint(text) ?? []),
    ...ranges.map((range) => between(scheme, range)),
  ];
}

function between(scheme: Scheme, range: VersionRange): Constraint | undefined {
  const texts = [range.from, range.before, range.through];
  const [from, before, through] = texts.map((text) => (text ? scheme.version(text) : undefined));
  const bounds = [from, before, through].filter((bound) => bound !== undefined);
  if (bounds.length < texts.filter(Boolean).length) return undefined;
  const allows = (version: string): boolean =>
    (!from || scheme.compare(version, from) >= 0) &&
    (!before || scheme.compare(version, before) < 0) &&
    (!through || scheme.compare(version, through) <= 0);
  return { allows, bounds };
}
