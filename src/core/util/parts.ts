/** The stand-ins of `scripts/parts.mjs` leave here why a part of the built program could not be loaded. */
const shared = globalThis as { gatehouseLoadFailure?: unknown };

/**
 * The result of some work, unless a part has failed to load by its end, as one does in a process that outlives an update.
 * Whatever caught that failure may have taken it for a file that does not parse, so it is thrown again, once.
 */
export function withAllParts<Result>(work: () => Result): Result {
  try {
    const result = work();
    if (shared.gatehouseLoadFailure) throw shared.gatehouseLoadFailure;
    return result;
  } catch (error) {
    shared.gatehouseLoadFailure = undefined;
    throw error;
  }
}
