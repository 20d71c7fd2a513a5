import type { ArtifactKind, Listing, VersionRange } from '../../core/artifact.ts';
import type { Act } from '../../core/effect.ts';
import type { Hit } from './look-up.ts';

/** More would crowd the artifact's name out of a verdict's reason. */
const RECORDS_SHOWN = 4;

const NOUNS: Record<ArtifactKind, string> = {
  npm: 'the npm package',
  pypi: 'the PyPI package',
  crates: 'the crate',
  rubygems: 'the gem',
  go: 'the Go module',
  skill: 'the skill',
  plugin: 'the plugin',
  mcp: 'the MCP server',
  url: 'the source',
  sha256: 'content with the SHA-256',
};

/** What goes between a name and a version to ask for exactly that version. */
const PINS: Partial<Record<ArtifactKind, string>> = { npm: '@', pypi: '==', crates: '@=', rubygems: ':', go: '@v' };

/** The versions of a listing, for a person. */
export function describeVersions({ versions = [], ranges = [] }: Pick<Listing, 'versions' | 'ranges'>): string {
  return [...ranges.map(describeRange), ...versions].join(', ') || 'all';
}

function describeRange({ from, before, through }: VersionRange): string {
  return [from && `>=${from}`, before && `<${before}`, through && `<=${through}`].filter(Boolean).join(' ');
}

export function actOf({ request, extent, listings }: Hit): Act {
  const { kind, name, version, constraint, file } = request;
  const records = [...new Set(listings.map(({ id }) => id))].sort().slice(0, RECORDS_SHOWN);
  const what = [NOUNS[kind], name, version ?? constraint, file && `in ${file}`].filter(Boolean).join(' ');
  const isPartly = listings.every(({ versions, ranges }) => versions ?? ranges);
  const bad = listings.map(describeVersions).join(', ');
  const pin = `Pin a version other than ${bad}, as in ${name}${PINS[kind]}VERSION.`;
  if (extent === 'some')
    return { kind: 'known-bad', match: 'possible', records, what: `${what} (bad: ${bad})`, advice: pin };
  const advice = `${isPartly ? pin : 'Do without it.'} If the record is wrong, the person can run: gatehouse known-bad remove ${records[0]}`;
  return { kind: 'known-bad', match: 'certain', records, what, advice };
}
