import { messageOf } from '../core/util/errors.ts';

/** `Retry-After` is a number of seconds or a date. */
export function pauseIn(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

/** Why `fetch` failed, as a phrase to put after the host's name. It never quotes the request. */
export function unreachable(error: unknown): string {
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  return `cannot be reached (${cause?.code ?? messageOf(cause ?? 'no reply')})`;
}
