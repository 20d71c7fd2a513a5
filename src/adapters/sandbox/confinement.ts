import { rolesOf } from '../../analysis/files/roles.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { createGate, type Gate } from '../../gate/gate.ts';
import { Snapshots } from '../../gate/recovery/undo/snapshots.ts';
import { followLinks, inspect } from '../../platform/files.ts';
import type { Boundary } from './boundary.ts';
import { isWithinAny } from './paths.ts';

/** The gate for the calls that come from inside a boundary. Make it once the stand-ins, of which these are the files, exist. */
export function gateFor(boundary: Boundary, site: Site, env: Environment, standIns: readonly string[] = []): Gate {
  // A verdict quotes the files that it is about, and must not show what the sandbox hides.
  const isHidden = (path: string): boolean => isWithinAny(followLinks(path), [...boundary.hidden, '/proc'], site);
  // A shell replaces its history all the time, and the floor does not cover that.
  const secrets = boundary.hidden.filter((path) => !rolesOf(path, site.home).includes('private'));
  const confinement =
    boundary.openings.length === 0
      ? {
          isIntact: watch([...boundary.guarded, ...secrets]),
          snapshots: new Snapshots(boundary.roots, standIns),
        }
      : undefined;
  return createGate({ home: site.home, env, isHidden, confinement });
}

/** Tells whether those of the paths that exist now are still the same files. One that is replaced outside loses its mount. */
function watch(paths: readonly string[]): () => boolean {
  const identityOf = (path: string): string | undefined => {
    const stats = inspect(path);
    return stats && `${stats.ino} ${stats.birthtimeMs}`;
  };
  const known = paths.map((path) => ({ path, identity: identityOf(path) })).filter(({ identity }) => identity);
  return () => known.every(({ path, identity }) => identityOf(path) === identity);
}
