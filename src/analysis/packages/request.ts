import type { Artifact, ArtifactKind } from '../../core/artifact.ts';
import type { Invocation } from '../../core/effect.ts';
import type { PackageFiles } from './files.ts';
import { artifact } from './names.ts';
import type { Wanted } from './versions/overlap.ts';

/** An artifact that a call would bring in or use. */
export interface PackageRequest extends Artifact, Wanted {
  /** The file that asks for it, if the call itself does not. */
  readonly file?: string;
}

/** The declared and locked packages that a bare install, such as `npm install`, would use. */
interface Project {
  readonly declared: readonly PackageRequest[];
  /** The lockfile that this installer obeys. */
  readonly lock?: { readonly file: string; readonly pins: readonly PackageRequest[] };
}

export interface Restore {
  readonly folder: string;
  readonly file?: string;
  readonly invocation: Invocation;
}

/** How one registry's installers name what they install. */
export interface RegistryReader {
  /** A package as typed on a command line. A local folder gives no request. */
  spec(spec: string, invocation: Invocation): PackageRequest[];
  project(restore: Restore, files: PackageFiles): Project;
}

export function request(kind: ArtifactKind, name: string, wanted?: Wanted): PackageRequest {
  return { kind, name: artifact(kind, name).name, version: wanted?.version, constraint: wanted?.constraint };
}

/** The URL stays as written until the look-up, as a lockfile holds thousands and most lists hold none. */
export function sourceRequests(url: string): PackageRequest[] {
  return [{ kind: 'url', name: url }];
}

export function askedBy(asker: string, requests: readonly PackageRequest[]): PackageRequest[] {
  return requests.map(({ kind, name, version, constraint, file = asker }) => ({
    kind,
    name,
    version,
    constraint,
    file,
  }));
}
