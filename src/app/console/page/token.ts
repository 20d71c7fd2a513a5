/**
 * The token is only ever in memory: a browser writes cookies, web storage and history to files that an agent might
 * read. A new page gets it from another tab of the console, or from `keeper.ts`.
 */

declare const trustedTypes:
  | { createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(url: string): string } }
  | undefined;

const KEEPER = '/keeper.js';
/** Carries a token, or the empty string to ask for one. */
const tabs = new BroadcastChannel('token');
let token = '';
let keeper: ServiceWorker | null | undefined;

/** Emits `change` when the page gains or loses its token. */
export const access = new EventTarget();

export function currentToken(): string {
  return token;
}

export function setToken(next: string): void {
  token = next;
  if (token) {
    tabs.postMessage(token);
    keeper?.postMessage(token);
  }
  access.dispatchEvent(new Event('change'));
}

/** Asks for the token, and from now on gives it to the console's other pages. `onOffer` may be given an outdated one. */
export async function shareToken(onOffer: (offered: string) => void): Promise<void> {
  tabs.onmessage = ({ data }: MessageEvent<string>) => {
    if (data === token) return;
    if (data) onOffer(data);
    else tabs.postMessage(token);
  };
  tabs.postMessage('');
  // The browser ends an idle worker, and a message starts it again.
  for (const leaving of ['beforeunload', 'pagehide']) addEventListener(leaving, () => keeper?.postMessage(token));
  // Where service workers are switched off, only a reload of the last tab needs a new link.
  keeper = await startKeeper().catch(() => undefined);
  keeper?.postMessage(token);
}

async function startKeeper(): Promise<ServiceWorker | null> {
  const rules = { createScriptURL: () => KEEPER };
  const policy = typeof trustedTypes === 'undefined' ? rules : trustedTypes.createPolicy('keeper', rules);
  const { installing, waiting, active } = await navigator.serviceWorker.register(policy.createScriptURL(KEEPER));
  return active ?? waiting ?? installing;
}
