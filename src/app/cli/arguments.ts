import { InvalidArgumentError } from 'commander';

/** Readers of the values of options. */

const LAST_PORT = 65_535;

export function readCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(text);
}

export function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > LAST_PORT) throw new InvalidArgumentError(`Give 0 to ${LAST_PORT}.`);
  return Number(text);
}
