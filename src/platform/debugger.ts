/**
 * Without a listener, SIGUSR1 makes Node open its debugger on a loopback port. Whoever connects could then read this
 * process's secrets and give its verdicts.
 */
export function keepDebuggerShut(): void {
  process.on('SIGUSR1', () => undefined);
}
