import * as v from 'valibot';
import { messageOf } from '../../core/util/errors.ts';
import type { Peer } from './peer.ts';

const MARK = 'anthropic/requiresUserInteraction';
const LISTING_MS = 10_000;
const MOST_PAGES = 1000;

const Page = v.object({
  tools: v.array(v.object({ name: v.string(), _meta: v.nullish(v.record(v.string(), v.unknown())) })),
  nextCursor: v.nullish(v.string()),
});

/** Which of a server's tools need a person. The proxy asks the server itself, as a client need not list before it calls. */
export class Marks {
  readonly #server: Peer;
  readonly #warn: (message: string) => void;
  #listing?: Promise<ReadonlyMap<string, boolean>>;

  constructor(server: Peer, warn: (message: string) => void) {
    this.#server = server;
    this.#warn = warn;
  }

  forget(): void {
    this.#listing = undefined;
  }

  /** While the list cannot be read, every tool needs a person. */
  async needsPerson(tool: string): Promise<boolean> {
    const signal = AbortSignal.timeout(LISTING_MS);
    try {
      if (this.#listing && !(await this.#listing).has(tool)) this.forget();
      for (;;) {
        this.#listing ??= this.#list(signal);
        const listing = this.#listing;
        const marks = await listing;
        // The list may have changed while it was read.
        if (listing === this.#listing) return marks.get(tool) ?? false;
      }
    } catch (error) {
      this.forget();
      this.#warn(`The server's tools cannot be listed, so this call needs a person: ${messageOf(error)}.`);
      return true;
    }
  }

  async #list(signal: AbortSignal): Promise<ReadonlyMap<string, boolean>> {
    const marks = new Map<string, boolean>();
    let cursor: string | undefined;
    for (let count = 0; count < MOST_PAGES; count++) {
      const page = v.parse(Page, await this.#server.request('tools/list', { cursor }, signal));
      for (const { name, _meta } of page.tools) marks.set(name, marks.get(name) || Boolean(_meta?.[MARK]));
      if (!page.nextCursor) return marks;
      cursor = page.nextCursor;
    }
    throw new Error(`the list is over the limit of ${MOST_PAGES} pages`);
  }
}
