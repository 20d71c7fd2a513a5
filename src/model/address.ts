const LOOPBACK = /^(?:(?:[a-z0-9-]+\.)*localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/;

/** Whether a lower-case host name or address is this machine's loopback interface. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}
