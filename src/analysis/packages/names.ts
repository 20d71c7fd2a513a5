import type { Artifact, ArtifactKind } from '../../core/artifact.ts';

const lowerCase = (name: string): string => name.toLowerCase();
const asWritten = (name: string): string => name;

const CANONICAL: Record<ArtifactKind, (name: string) => string> = {
  npm: asWritten,
  pypi: (name) => name.toLowerCase().replace(/[-_.]+/g, '-'),
  crates: (name) => name.toLowerCase().replaceAll('_', '-'),
  rubygems: asWritten,
  go: asWritten,
  skill: lowerCase,
  plugin: lowerCase,
  // Hosts put an underscore for any other character when they build a tool's name from its server's.
  mcp: (name) => name.toLowerCase().replace(/[^a-z0-9]/g, '_'),
  url: canonicalSource,
  sha256: lowerCase,
};

/** An artifact under the one name that all its spellings share. */
export function artifact(kind: ArtifactKind, name: string): Artifact {
  return { kind, name: CANONICAL[kind](name) };
}

const FORGES: Readonly<Record<string, string>> = {
  github: 'github.com',
  gitlab: 'gitlab.com',
  bitbucket: 'bitbucket.org',
};

/** `host/path` in lower case, whether it was written as a web address, a git remote or `github:owner/name`. */
function canonicalSource(source: string): string {
  const address = source
    .replace(/^(github|gitlab|bitbucket):(?!\/)/, (_, forge: string) => `${FORGES[forge]}/`)
    .replace(/^[a-z][a-z0-9+]*:\/\//i, '')
    .replace(/^((?:[^/@]+@)?[^/:]+):(?!\d+(?:\/|$))/, '$1/');
  if (!URL.canParse(`https://${address}`)) return source.toLowerCase();
  const { hostname, port, pathname } = new URL(`https://${address}`);
  const host = hostname.replace(/^www\.|\.$/g, '') + (['', '22', '80'].includes(port) ? '' : `:${port}`);
  const path = pathname.replace(/%([2-7][0-9a-f])/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const segments = path.split('/').map((segment) => segment.replace(/(?<=.)@.*/, '').replace(/\.git$/i, ''));
  return [host, ...segments.filter(Boolean)]
    .join('/')
    .toLowerCase()
    .replace(/^(?:raw\.githubusercontent\.com|codeload\.github\.com|api\.github\.com\/repos)\//, 'github.com/');
}

/** No listed name has more segments. It bounds the look-ups for one name. */
export const DEEPEST_NAME = 24;

/** `a/b/c`, `a/b` and `a`. */
export function withParents(name: string): string[] {
  const segments = name.split('/', DEEPEST_NAME);
  return segments.map((_, index) => segments.slice(0, segments.length - index).join('/'));
}
