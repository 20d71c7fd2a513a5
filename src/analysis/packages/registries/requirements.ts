import { posix } from 'node:path';
import type { PackageFiles } from '../files.ts';
import { askedBy, type PackageRequest, sourceRequests } from '../request.ts';
import { pythonSpec, pythonWanted } from './python-spec.ts';

const OPTION = /^(?:-([rce])|--([rce])(?:equirements?|onstraints?|ditable))[\s=]*['"]?(.*?)['"]?$/s;

/** How many clauses of a requirement are kept. Dropping one is safe, as it only widens the set of possible versions. */
const MOST_CLAUSES = 16;

interface Line {
  readonly request: PackageRequest;
  /** From a constraints file, which installs nothing by itself. */
  readonly onlyLimits: boolean;
  /** Under an environment marker, so that it may not apply. */
  readonly conditional: boolean;
}

/** What a requirements file asks for, with its includes, and narrowed by its constraints. */
export function readRequirements(path: string, files: PackageFiles): PackageRequest[] {
  const lines = linesOf(path, false, files, new Set());
  const limits = new Map<string, Set<string>>();
  for (const { request, conditional } of lines) {
    const clause = request.version ? `==${request.version}` : request.constraint;
    const clauses = limits.get(request.name) ?? new Set();
    if (clause && !conditional && clauses.size < MOST_CLAUSES) limits.set(request.name, clauses.add(clause));
  }
  return lines.flatMap(({ request, onlyLimits }) => {
    if (onlyLimits) return [];
    if (request.kind !== 'pypi' || request.version) return [request];
    const clauses = new Set([request.constraint, ...(limits.get(request.name) ?? [])].filter(Boolean));
    return [{ ...request, ...pythonWanted([...clauses].join(',')) }];
  });
}

function linesOf(path: string, onlyLimits: boolean, files: PackageFiles, seen: Set<string>): Line[] {
  if (seen.has(`${onlyLimits}${path}`)) return [];
  seen.add(`${onlyLimits}${path}`);
  const text = files
    .text(path)
    // PowerShell's `pip freeze >` writes UTF-16, which pip reads.
    .replace(/[\0\uFFFD]/g, '')
    .replace(/(?:^|[ \t])#.*/gm, '')
    .replace(/\\\r?\n/g, '');
  return text.split(/[\r\n]+/).flatMap((raw) => {
    const line = raw.trim();
    const [, short, option = short, value = line.replace(/\s--.*/, '')] = OPTION.exec(line) ?? [];
    const isInclude = option === 'r' || option === 'c';
    if (isInclude && !value.includes('://')) {
      return linesOf(posix.resolve(posix.dirname(path), value), option === 'c', files, seen);
    }
    if (option === 'r') files.problems.add(`${path} includes ${value}, which is not on this machine`);
    const requests = askedBy(path, isInclude ? sourceRequests(value) : pythonSpec(value));
    return requests.map((request) => ({ request, onlyLimits, conditional: value.includes(';') }));
  });
}
