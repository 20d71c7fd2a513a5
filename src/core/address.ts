/** Where the gate's own servers listen. */
export const LOOPBACK = '127.0.0.1';

const LOOPBACK_HOST = /^(?:(?:[a-z0-9-]+\.)*localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/;

/** Whether a lower-case host name or address is this machine's loopback interface. */
export function isLoopback(host: string): boolean {
  return LOOPBACK_HOST.test(host);
}
