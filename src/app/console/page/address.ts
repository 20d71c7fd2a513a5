import { useLayoutEffect, useState } from 'preact/hooks';
import type { Filter } from '../activity.ts';

/** Where the person is. It is kept in the address's fragment, so Back, a reload and a second tab all find it. */
export interface Address extends Filter {
  readonly view?: string;
  /** The id of the selected call. */
  readonly call?: string;
}

const PREFIX = '#?';

function readAddress(): Address {
  const query = location.hash.startsWith(PREFIX) ? location.hash.slice(PREFIX.length) : '';
  return Object.fromEntries(new URLSearchParams(query));
}

/** Empty fields are left out. */
export function queryOf(fields: Address): string {
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString();
}

export function linkTo(address: Address): string {
  return PREFIX + queryOf(address);
}

/** Changes some fields. With `replace`, Back does not stop at the address that is left. */
export function navigate(change: Address, { replace = false } = {}): void {
  const link = linkTo({ ...readAddress(), ...change });
  if (link === location.hash) return;
  history[replace ? 'replaceState' : 'pushState'](null, '', link);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function useAddress(): Address {
  const [address, setAddress] = useState(readAddress);
  useLayoutEffect(() => {
    const update = (): void => setAddress(readAddress());
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return address;
}

/** Takes a link's code out of the address, and puts back what `previous` had in its place. */
export function takeCode(previous = ''): string | undefined {
  const code = /^#(\w+)$/.exec(location.hash)?.[1];
  if (code) history.replaceState(null, '', `/${previous && new URL(previous).hash}`);
  return code;
}
