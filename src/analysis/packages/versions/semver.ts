import { compare, Range, valid, validRange } from 'semver';
import type { Constraint, Scheme } from './scheme.ts';

const LOOSE = { loose: true };
/**
 * A fast path: nearly all versions have this form, and loading the `semver` library costs more than the whole look-up.
 */
const PLAIN = /^(0|[1-9]\d{0,14})\.(0|[1-9]\d{0,14})\.(0|[1-9]\d{0,14})$/;
/** And nearly all ranges have this one: `^1.2.3`, `~1.2` or `1`. */
const PLAIN_RANGE = /^([\^~]?)((?:0|[1-9]\d{0,13})(?:\.(?:0|[1-9]\d{0,13})){0,2})$/;

function compareVersions(a: string, b: string): number {
  const [left, right] = [PLAIN.exec(a), PLAIN.exec(b)];
  if (!left || !right) return compare(a, b);
  return [1, 2, 3].map((part) => Number(left[part]) - Number(right[part])).find((step) => step !== 0) ?? 0;
}

/** A plain range fixes some leading parts of its version, and includes no prerelease. */
function plainRange(operator: string, parts: readonly number[]): Constraint {
  const significant = parts.findIndex((part) => part > 0) + 1 || parts.length;
  const kept = parts.slice(0, operator === '^' ? significant : operator === '~' ? 2 : 3);
  const padded = (start: readonly number[]): string => [...start, 0, 0].slice(0, 3).join('.');
  const [from, before] = [padded(parts), padded([...kept.slice(0, -1), (kept.at(-1) ?? 0) + 1])];
  const allows = (version: string): boolean =>
    !version.includes('-') && compareVersions(version, from) >= 0 && compareVersions(version, before) < 0;
  return { allows, bounds: [from, before] };
}

function constraint(text: string): Constraint | undefined {
  const [, operator = '', start] = PLAIN_RANGE.exec(text) ?? [];
  if (start) return plainRange(operator, start.split('.').map(Number));
  if (validRange(text, LOOSE) === null) return undefined;
  const range = new Range(text, LOOSE);
  const bounds = range.set.flat().flatMap(({ value, semver }) => (value === '' ? [] : [semver.version]));
  return { allows: (version) => range.test(version), bounds };
}

export const NPM_VERSIONS: Scheme = {
  lowest: '0.0.0',
  version: (text) => (PLAIN.test(text) ? text : (valid(text, LOOSE) ?? undefined)),
  compare: compareVersions,
  justAbove(version) {
    const release = version.replace(/-.*/, '');
    return release === version
      ? [version.replace(/(?<!\d)\d+$/, (patch) => String(Number(patch) + 1))]
      : [release, `${version}.0`];
  },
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
