import { type Artifact, isRegistry, type KnownBadList, type Listing } from '../../model/artifact.ts';
import type { Request } from './request.ts';
import { type Overlap, overlap } from './versions/overlap.ts';

export interface Hit extends Overlap {
  readonly request: Request;
}

const keyOf = ({ kind, name }: Artifact): string => `${kind} ${name}`;

/** The requests that could bring in something listed. */
export function lookUp(requests: readonly Request[], list: KnownBadList): Hit[] {
  if (requests.length === 0) return [];
  const listed = new Map<string, Listing[]>();
  for (const listing of list.find([...new Map(requests.map((each) => [keyOf(each), each])).values()])) {
    listed.set(keyOf(listing), [...(listed.get(keyOf(listing)) ?? []), listing]);
  }
  return requests.flatMap((request) => {
    const listings = listed.get(keyOf(request));
    if (!listings) return [];
    const found: Overlap | undefined = isRegistry(request.kind)
      ? overlap(request.kind, request, listings)
      : { extent: 'all', listings };
    return found ? [{ ...found, request }] : [];
  });
}
