import { artifact, DEEPEST_NAME } from '../../analysis/packages/names.ts';
import { SCHEMES } from '../../analysis/packages/versions/overlap.ts';
import { ARTIFACT_KINDS, type ArtifactKind, isRegistry, type Listing, type Registry } from '../../core/artifact.ts';

/** One entry of a list that a team keeps by hand, whether in CSV or JSON. */
type Row = { [Name in Column]?: string };
type Column = keyof typeof HEADINGS;

/** What people call each column, in lower case and without anything but letters and digits. */
const HEADINGS = {
  ecosystem: 'ecosystem registry packagemanager manager kind type packagetype artifacttype',
  name: 'name package packagename artifact artifactname module',
  versions:
    'version versions badversion badversions affectedversion affectedversions packageversion range versionrange',
  id: 'id recordid advisory advisoryid',
  url: 'url sourceurl source repository repo',
  sha256: 'sha256 hash contenthash checksum',
  withdrawn: 'withdrawn',
};

const KIND_NAMES: Record<ArtifactKind, string> = {
  npm: 'npm npmjs node nodejs javascript yarn pnpm bun',
  pypi: 'pypi pip python uv poetry',
  crates: 'crates cratesio crate cargo rust',
  rubygems: 'rubygems gem gems ruby',
  go: 'go golang',
  skill: 'skill skills',
  plugin: 'plugin plugins extension',
  mcp: 'mcp mcpserver mcpservers',
  url: 'url',
  sha256: 'sha256 hash',
};

const EVERY_VERSION = /^(?:\*|all|any|all versions)?$/i;

function meaning<Key extends string>(words: Record<Key, string>, text: string): Key | undefined {
  const word = text.toLowerCase().replace(/[^a-z0-9]/g, '');
  return (Object.keys(words) as Key[]).find((key) => words[key].split(' ').includes(word));
}

export function columnOf(heading: string): Column | undefined {
  return meaning(HEADINGS, heading);
}

export function kindOf(text: string): ArtifactKind | undefined {
  return meaning(KIND_NAMES, text);
}

/** Gathers cells under their columns. Of two cells for one column, such as "Type" and "Ecosystem", the better named counts. */
export function rowOf(cells: readonly (readonly [heading: string, value: string])[]): Row {
  const row: Row = {};
  for (const [heading, cell] of cells) {
    const column = columnOf(heading);
    const value = cell.replace(/\p{Cf}/gu, '').trim();
    if (column && value && (!row[column] || heading.trim().toLowerCase() === column)) row[column] = value;
  }
  return row;
}

/** What a row lists. `defaultId` stands for a missing id. Throws if any of it cannot be understood. */
export function readRow(row: Row, defaultId: string): { listings: Listing[]; withdrawn: boolean } {
  const id = row.id ?? defaultId;
  const kind = kindOf(row.ecosystem ?? '');
  if (!kind && (row.ecosystem || row.name)) {
    const cause = row.ecosystem ? `"${row.ecosystem}" is not an ecosystem` : `${row.name} has no ecosystem`;
    throw new Error(`${cause}; use one of ${ARTIFACT_KINDS.join(', ')}`);
  }
  const isPackage = kind !== undefined && isRegistry(kind);
  // Beside a package, a link is to its page or to the report, and the package's other versions may be fine.
  const url = isPackage || (row.name && !row.url?.includes('/')) ? undefined : row.url;
  const listings = [
    ...(kind && row.name ? named(kind, row.name, row.versions ?? '') : []),
    ...(url ? named('url', url, '') : []),
    ...(row.sha256 && !isPackage ? named('sha256', row.sha256, '') : []),
  ];
  if (listings.length === 0) throw new Error('it has no name');
  const withdrawn = !/^(?:no?|false|0|-)?$/i.test(row.withdrawn ?? '');
  return { listings: listings.map((listing) => ({ ...listing, id })), withdrawn };
}

function named(kind: ArtifactKind, text: string, versions: string): Omit<Listing, 'id'>[] {
  if (isRegistry(kind)) return packages(kind, text, versions);
  if (kind === 'sha256') {
    const hash = /^(?:sha-?256[:-])?([0-9a-f]{64})$/i.exec(text)?.[1];
    if (!hash) throw new Error(`"${text}" is not a SHA-256 hash of 64 hex digits`);
    return [artifact(kind, hash)];
  }
  const listed = artifact(kind, text);
  if (kind === 'url' && (!/^[^\s/]+[.:][^\s/]/.test(listed.name) || listed.name.split('/').length > DEEPEST_NAME)) {
    throw new Error(`"${text}" is not a URL with a host and at most ${DEEPEST_NAME} parts`);
  }
  return [listed];
}

function packages(registry: Registry, text: string, column: string): Omit<Listing, 'id'>[] {
  const [, name, attached] = /^(@?[\w.~/-]+)(?:\s*(?:@|==)\s*(\S.*))?$/.exec(text) ?? [];
  if (!name) throw new Error(`"${text}" is not a package name`);
  const cell = [attached, column].filter(Boolean).join(';');
  const versions = EVERY_VERSION.test(cell) ? {} : { versions: versionsOf(registry, cell) };
  // npm names are case-sensitive, but a capital is far more often a spreadsheet's doing than the package's.
  const names = registry === 'npm' || registry === 'rubygems' ? new Set([name, name.toLowerCase()]) : [name];
  return [...names].map((each) => ({ ...artifact(registry, each), ...versions }));
}

function versionsOf(registry: Registry, cell: string): string[] {
  const scheme = SCHEMES[registry];
  const parts = cell.split(/[;|\n]/).flatMap((part) => {
    const words = part.split(/[\s,]+/).filter(Boolean);
    // "1.0.1, 1.0.2" is two versions, ">=1.0, <2" is one range, and "1,5" is a number that a spreadsheet rewrote.
    const isList = words.every((word) => /^v?\d+\./.test(word));
    return isList ? words : [part.trim().replace(/^=\s*(?=\d)/, '')];
  });
  const bad = parts.find((part) => /^\d+,\d+$/.test(part) || !(scheme.version(part) || scheme.constraint(part)));
  if (bad !== undefined || parts.length === 0) {
    throw new Error(
      `"${bad ?? cell}" is not a version or range of ${registry}; in a spreadsheet, format the column as text`,
    );
  }
  return parts;
}
