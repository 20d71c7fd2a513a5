import type { Artifact, ArtifactKind } from '../../model/artifact.ts';
import type { Invocation } from '../../model/effect.ts';
import type { Files } from './files.ts';
import { artifact, withParents } from './names.ts';
import type { Wanted } from './versions/overlap.ts';

/** An artifact that a call would bring in or use. */
export interface Request extends Artifact, Wanted {
  /** The file that asks for it, if the call itself does not. */
  readonly file?: string;
}

/** What a bare install draws on. */
export interface Project {
  readonly declared: readonly Request[];
  /** The pins of the lockfile that this installer obeys. */
  readonly locked: readonly Request[];
}

export interface Restore {
  readonly folder: string;
  readonly file?: string;
  readonly invocation: Invocation;
}

/** How one registry's installers name what they install. */
export interface RegistryReader {
  /** A package as typed on a command line. A local folder gives no request. */
  spec(spec: string, invocation: Invocation): Request[];
  project(restore: Restore, files: Files): Project;
}

export function request(kind: ArtifactKind, name: string, wanted?: Wanted): Request {
  return { ...artifact(kind, name), ...wanted };
}

/** A URL matches a listing of itself or of anything above it. */
export function sourceRequests(url: string): Request[] {
  return withParents(artifact('url', url).name).map((name) => ({ kind: 'url', name }));
}

export function askedBy(file: string, requests: readonly Request[]): Request[] {
  return requests.map((each) => ({ file, ...each }));
}
