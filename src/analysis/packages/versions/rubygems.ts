import type { Constraint, Scheme } from './scheme.ts';

type Segment = number | string;

const VERSION = /^\d+(?:[.-][0-9a-z]+)*$/i;

const OPERATORS: Readonly<Record<string, (version: string, bound: string) => boolean>> = {
  '=': (version, bound) => compare(version, bound) === 0,
  '!=': (version, bound) => compare(version, bound) !== 0,
  '>': (version, bound) => compare(version, bound) > 0,
  '>=': (version, bound) => compare(version, bound) >= 0,
  '<': (version, bound) => compare(version, bound) < 0,
  '<=': (version, bound) => compare(version, bound) <= 0,
  '~>': (version, bound) => compare(version, bound) >= 0 && compare(split(version).release.join('.'), bump(bound)) < 0,
};

/** The first letter starts the prerelease part, and a hyphen stands for `.pre.`. */
function split(version: string): { release: number[]; prerelease: Segment[] } {
  const text = version.replaceAll('-', '.pre.');
  const cut = text.search(/[a-z]|$/i);
  const prerelease = text.slice(cut).match(/\d+|[a-z]+/gi) ?? [];
  return {
    release: (text.slice(0, cut).match(/\d+/g) ?? []).map(Number),
    prerelease: prerelease.map((segment) => (/^\d/.test(segment) ? Number(segment) : segment)),
  };
}

function compareSegments(left: readonly Segment[], right: readonly Segment[]): number {
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [a, b] = [left[index] ?? 0, right[index] ?? 0];
    if (typeof a !== typeof b) return typeof a === 'string' ? -1 : 1;
    if (a !== b) return a < b ? -1 : 1;
  }
  return 0;
}

function compare(a: string, b: string): number {
  const [left, right] = [split(a), split(b)];
  return compareSegments(left.release, right.release) || compareSegments(left.prerelease, right.prerelease);
}

/** Where `~> version` ends: `1.3` for `1.2.5`, and `2` for `1.2`. */
function bump(version: string): string {
  const { release } = split(version);
  const kept = release.slice(0, Math.max(1, release.length - 1));
  return [...kept.slice(0, -1), (kept.at(-1) ?? 0) + 1].join('.');
}

function clause(text: string): Constraint | undefined {
  const [, operator = '=', bound = ''] = /^([<>=!~]{1,3})?\s*(\S+)$/.exec(text.trim()) ?? [];
  const holds = OPERATORS[operator];
  return holds && VERSION.test(bound) ? { allows: (version) => holds(version, bound), bounds: [bound] } : undefined;
}

export const GEM_VERSIONS: Scheme = {
  lowest: '0',
  version: (text) => (VERSION.test(text) ? text : undefined),
  compare,
  justAbove: (version) => [split(version).release.join('.'), `${version}.0.0.0.1`],
  constraint: (text) => {
    const clauses = text.split(',').map(clause);
    if (!clauses.every((each) => each !== undefined)) return undefined;
    const allows = (version: string): boolean => clauses.every((each) => each.allows(version));
    return { allows, bounds: clauses.flatMap(({ bounds }) => bounds) };
  },
};
