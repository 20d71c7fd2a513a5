/** The registries whose packages can be listed as known-bad. */
export const REGISTRIES = ['npm', 'pypi', 'crates', 'rubygems', 'go'] as const;
export type Registry = (typeof REGISTRIES)[number];

/** A `url` covers that address and everything below it. A `sha256` is the hash of a file's content. */
export const ARTIFACT_KINDS = [...REGISTRIES, 'skill', 'plugin', 'mcp', 'url', 'sha256'] as const;
export type ArtifactKind = (typeof ARTIFACT_KINDS)[number];

export interface Artifact {
  readonly kind: ArtifactKind;
  readonly name: string;
}

/** A range of versions. `from` and `through` are inclusive, and `before` is exclusive. A missing bound is open. */
export interface VersionRange {
  readonly from?: string;
  readonly before?: string;
  readonly through?: string;
}

/** What one record says of one artifact, under its canonical name. With neither versions nor ranges, every version is bad. */
export interface Listing extends Artifact {
  /** The record's id, such as `MAL-2025-46969`. */
  readonly id: string;
  /** Exact versions, or constraints in the registry's own syntax. */
  readonly versions?: readonly string[];
  readonly ranges?: readonly VersionRange[];
}

/** The known-bad list. Both methods throw a `DamagedListError` rather than miss a record. */
export interface KnownBadList {
  /** Whether any artifact of this kind is listed. If none is, no file needs to be read to look for one. */
  covers(kind: ArtifactKind): boolean;
  /** The listings under any of these canonical names, each once. */
  find(artifacts: readonly Artifact[]): readonly Listing[];
}

export class DamagedListError extends Error {
  constructor(file: string, cause: string) {
    super(`the known-bad list ${file} cannot be read (${cause})`);
  }
}

/**
 * A record for testing the gate, which matches even with no list on disk. npm refuses new names with capital letters,
 * so nobody can publish this one.
 */
export const TEST_RECORD: Listing = { kind: 'npm', name: 'gatehouse-KNOWN-BAD-test', id: 'GATEHOUSE-TEST-1' };

export function isRegistry(kind: string): kind is Registry {
  return REGISTRIES.some((registry) => registry === kind);
}
