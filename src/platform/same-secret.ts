import { timingSafeEqual } from 'node:crypto';

/** Takes as long wherever the two differ, so that a guess learns nothing but the length. */
export function isSameSecret(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}
