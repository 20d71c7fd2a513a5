import { InvalidArgumentError } from 'commander';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/text/units.ts';

/** Readers of the values of options. */

const LAST_PORT = 65_535;
const UNIT_MS: Readonly<Record<string, number>> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

export function readCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(text);
}

export function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > LAST_PORT) throw new InvalidArgumentError(`Give 0 to ${LAST_PORT}.`);
  return Number(text);
}

/** The milliseconds in a time such as `90m`, `8h` or `7d`; `undefined` for other text. */
export function durationOf(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d{1,5}) ?([mhd])$/.exec(text.trim().toLowerCase()) ?? [];
  return count === undefined ? undefined : Number(count) * (UNIT_MS[unit] ?? 0);
}
