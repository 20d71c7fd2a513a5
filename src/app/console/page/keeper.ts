/**
 * A service worker that holds the token in its memory while no page does, as during a reload. It stores nothing and
 * handles no request. Any message makes it tell the console's tabs what it holds.
 */

/** A browser ends a worker whose event lasts five minutes. */
const KEPT_MS = 4 * 60_000;

const tabs = new BroadcastChannel('token');
let kept = '';

addEventListener('message', (event: MessageEvent<string> & { waitUntil?(work: Promise<unknown>): void }) => {
  kept = event.data || kept;
  if (kept) tabs.postMessage(kept);
  if (event.data) event.waitUntil?.(new Promise((resolve) => setTimeout(resolve, KEPT_MS)));
});
