import { compare, Range, valid, validRange } from 'semver';
import type { Constraint, Scheme } from './scheme.ts';

const LOOSE = { loose: true };
/** Nearly all versions have this form, and loading the library costs more than the whole look-up. */
const PLAIN = /^(0|[1-9]\d{0,14})\.(0|[1-9]\d{0,14})\.(0|[1-9]\d{0,14})$/;

function constraint(text: string): Constraint | undefined {
  if (validRange(text, LOOSE) === null) return undefined;
  const range = new Range(text, LOOSE);
  const bounds = range.set.flat().flatMap(({ value, semver }) => (value === '' ? [] : [semver.version]));
  return { allows: (version) => range.test(version), bounds };
}

export const NPM_VERSIONS: Scheme = {
  lowest: '0.0.0',
  version: (text) => (PLAIN.test(text) ? text : (valid(text, LOOSE) ?? undefined)),
  compare(a, b) {
    const [left, right] = [PLAIN.exec(a), PLAIN.exec(b)];
    if (!left || !right) return compare(a, b);
    return [1, 2, 3].map((part) => Number(left[part]) - Number(right[part])).find((step) => step !== 0) ?? 0;
  },
  justAbove(version) {
    const release = version.replace(/-.*/, '');
    return release === version
      ? [version.replace(/\d+$/, (patch) => String(Number(patch) + 1))]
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
