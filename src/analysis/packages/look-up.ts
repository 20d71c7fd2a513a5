import { isRegistry, type KnownBadList, type Listing } from '../../core/artifact.ts';
import { artifact, withParents } from './names.ts';
import type { PackageRequest } from './request.ts';
import { type Overlap, overlap } from './versions/overlap.ts';

export interface Hit extends Overlap {
  readonly request: PackageRequest;
}

/** The requests that could bring in something listed. */
export function lookUp(asked: readonly PackageRequest[], list: KnownBadList): Hit[] {
  if (asked.length === 0) return [];
  const requests = asked.filter(({ kind }) => kind !== 'url');
  if (requests.length < asked.length && list.covers('url')) {
    for (const source of asked) if (source.kind === 'url') requests.push(...withSourcesAbove(source));
  }

  const listed = new Map<string, Listing[]>();
  for (const listing of list.find(requests)) listed.set(listing.name, [...(listed.get(listing.name) ?? []), listing]);
  if (listed.size === 0) return [];
  const named = requests.filter(({ name }) => listed.has(name));
  return named.flatMap((request) => {
    const listings = listed.get(request.name)?.filter(({ kind }) => kind === request.kind) ?? [];
    if (listings.length === 0) return [];
    const found: Overlap | undefined = isRegistry(request.kind)
      ? overlap(request.kind, request, listings)
      : { extent: 'all', listings };
    return found ? [{ ...found, request }] : [];
  });
}

/** A URL matches a listing of itself or of anything above it. */
function withSourcesAbove(source: PackageRequest): PackageRequest[] {
  return withParents(artifact('url', source.name).name).map((name) => ({ ...source, name }));
}
