import { compare, inc, Range, valid, validRange } from 'semver';
import type { Constraint, Scheme } from './scheme.ts';

const LOOSE = { loose: true };

function constraint(text: string): Constraint | undefined {
  if (validRange(text, LOOSE) === null) return undefined;
  const range = new Range(text, LOOSE);
  const bounds = range.set.flat().flatMap(({ value, semver }) => (value === '' ? [] : [semver.version]));
  return { allows: (version) => range.test(version), bounds };
}

export const NPM_VERSIONS: Scheme = {
  lowest: '0.0.0',
  version: (text) => valid(text, LOOSE) ?? undefined,
  compare: (a, b) => compare(a, b),
  // For a prerelease, the next patch is its own release.
  justAbove: (version) => [inc(version, 'patch') ?? version, ...(version.includes('-') ? [`${version}.0`] : [])],
  constraint,
};

/** Cargo joins comparisons with commas, and reads a bare version as a caret requirement. */
export const CARGO_VERSIONS: Scheme = {
  ...NPM_VERSIONS,
  constraint: (text) => {
    const parts = text.split(',').map((part) => part.trim().replace(/^(?=\d[^*xX]*$)/, '^'));
    return constraint(parts.join(' '));
  },
};

/** Go's queries start with `v`: bare digits are a commit. */
export const GO_VERSIONS: Scheme = {
  ...NPM_VERSIONS,
  constraint: (text) => (/^[<>=]*v\d|^[<>=]*\d+\./.test(text) ? constraint(text) : undefined),
};
