import { type Artifact, isRegistry, type KnownBadList, type Listing } from '../../model/artifact.ts';
import { artifact, withParents } from './names.ts';
import type { Request } from './request.ts';
import { type Overlap, overlap } from './versions/overlap.ts';

export interface Hit extends Overlap {
  readonly request: Request;
}

const keyOf = ({ kind, name }: Artifact): string => `${kind} ${name}`;

/** The requests that could bring in something listed. */
export function lookUp(asked: readonly Request[], list: KnownBadList): Hit[] {
  if (asked.length === 0) return [];
  const requests = asked.filter(({ kind }) => kind !== 'url');
  const sources = asked.filter(({ kind }) => kind === 'url');
  if (sources.length > 0 && list.covers('url'))
    for (const source of sources) requests.push(...withSourcesAbove(source));

  const distinct = new Map<string, Request>();
  for (const request of requests) distinct.set(keyOf(request), request);
  const listed = new Map<string, Listing[]>();
  for (const listing of list.find([...distinct.values()])) {
    listed.set(keyOf(listing), [...(listed.get(keyOf(listing)) ?? []), listing]);
  }
  if (listed.size === 0) return [];
  return requests.flatMap((request) => {
    const listings = listed.get(keyOf(request));
    if (!listings) return [];
    const found: Overlap | undefined = isRegistry(request.kind)
      ? overlap(request.kind, request, listings)
      : { extent: 'all', listings };
    return found ? [{ ...found, request }] : [];
  });
}

/** A URL matches a listing of itself or of anything above it. */
function withSourcesAbove(source: Request): Request[] {
  return withParents(artifact('url', source.name).name).map((name) => ({ ...source, name }));
}
