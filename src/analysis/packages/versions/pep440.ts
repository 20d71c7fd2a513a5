import { compare, explain, satisfies, validRange } from '@renovatebot/pep440';
import type { Constraint, Scheme } from './scheme.ts';

function release(version: string): string[] {
  return explain(version)?.base_version.split('.') ?? [];
}

/** `1.4.*` ends where `1.5` starts. */
function boundsOf(clause: string): string[] {
  const version = clause.trimEnd().replace(/^[\s<>=!~]+|\.\*$/g, '');
  const parts = release(version);
  if (parts.length === 0) return [];
  return clause.includes('*') ? [version, [...parts.slice(0, -1), Number(parts.at(-1)) + 1].join('.')] : [version];
}

/** Poetry's `^1.2`, `~1.2`, `*` and bare versions, in the standard's terms. */
function standardClause(clause: string): string {
  const [, operator, version] = /^([\^~=]?)(v?\d.*)$/.exec(clause) ?? [];
  if (version === undefined) return clause === '*' ? '>=0.dev0' : clause;
  if (operator !== '^' && operator !== '~') return `==${version}`;
  const parts = release(version);
  const fixed = operator === '~' ? 2 : parts.findIndex((part) => part !== '0') + 1 || parts.length;
  return `>=${version},==${parts.slice(0, fixed).join('.')}.*`;
}

function specifier(text: string): Constraint | undefined {
  const words = text.replace(/([<>=~^])\s+/g, '$1').split(/[\s,]+/);
  const clauses = words.filter(Boolean).map(standardClause).join(',');
  if (!validRange(clauses)) return undefined;
  // An installer takes a prerelease when nothing else fits, or when a setting tells it to.
  const allows = (version: string): boolean => satisfies(version, clauses, { prereleases: true });
  return { allows, bounds: clauses.split(',').flatMap(boundsOf) };
}

export const PYTHON_VERSIONS: Scheme = {
  lowest: '0',
  version: (text) => (explain(text) ? text : undefined),
  compare: (a, b) => compare(a, b),
  justAbove: (version) => [release(version).join('.'), [...release(version), 0, 0, 0, 1].join('.')],
  constraint: (text) => {
    const choices = text.split(/\|\|?/).map(specifier);
    if (!choices.every((choice) => choice !== undefined)) return undefined;
    const allows = (version: string): boolean => choices.some((choice) => choice.allows(version));
    return { allows, bounds: choices.flatMap(({ bounds }) => bounds) };
  },
};
