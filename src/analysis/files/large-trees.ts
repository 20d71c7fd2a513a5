import { posix } from 'node:path';
import type { Target } from '../../core/effect.ts';
import { isPattern, patternBase } from '../../core/paths/glob.ts';
import { foldPath, isWithin } from '../../core/paths/path.ts';
import { memoised } from '../../core/util/memo.ts';
import { mayGiveRole, rolesBelow, rolesOf } from './roles.ts';
import type { Found } from './scan.ts';
import type { FileSystemView } from './view.ts';

/** Keeps the search for guarded files in a large tree quick, without missing one. */

const FEW_FILES = 200;
const MAY_END_SECRET =
  /\.(?:env|vars|local|key|pem|p12|pfx|ppk|jks|kdbx|json|ya?ml|toml|tfstate)$|[^\w-]\w*(?<!\.\w*)$/i;

/**
 * Whether a pattern's matches are worth a long search. They are not if the pattern itself is as guarded as any, or if it
 * picks harmless names out of the rest of the machine, as `find /usr -name '*.h'` does.
 */
export function mayHideGuarded({ real, zone, roles }: Target): boolean {
  if (roles.includes('vital') || roles.includes('credential')) return false;
  const name = posix.basename(real);
  return zone !== 'outside' || (isPattern(name) ? MAY_END_SECRET.test(name.slice(-32)) : mayGiveRole(name));
}

/** The files that could have a role or a zone of their own. Only these need the slow classification of each path. */
export function possiblyGuarded(
  { files, home, workspace, platform }: FileSystemView,
  found: readonly Found[],
): readonly Found[] {
  if (found.length <= FEW_FILES) return found;
  const copies = (files.machine.credentialCopies?.() ?? []).map(patternBase);
  const { gate, host } = files.machine.guardedPaths;
  const names = new Set(
    [workspace, ...copies, ...gate, ...host()].flatMap((path) => foldPath(path, platform).split('/')),
  );
  const leadsToRole = memoised((folder) => {
    const roles = [...rolesOf(folder, home), ...rolesBelow(folder, home)];
    return roles.length > 0 || copies.some((copy) => isWithin(folder, copy, platform));
  });
  return found.filter(
    ({ name, kind, path }) =>
      kind === 'link' ||
      mayGiveRole(name) ||
      names.has(foldPath(name, platform)) ||
      leadsToRole(path.slice(0, -name.length - 1) || '/') ||
      files.writesAbove(path).some(({ provenance }) => provenance === 'credential'),
  );
}
