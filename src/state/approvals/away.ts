import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { KIB } from '../../core/text/units.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/** The time for which the person has said that they are away, in milliseconds since 1970. It is kept until they are back. */
const ABSENCE = is.object({ v: is.oneOf(1), since: is.number, until: is.number });
export type Absence = is.TypeOf<typeof ABSENCE>;

/** Without it an ask is a prompt again, which lets nothing through. */
const ABSENCE_FILE = jsonFile(ABSENCE, { maxBytes: KIB, ifDamaged: 'ignore' });

const fileIn = (home: string): string => join(locationsOf(home).away, 'absence.json');

export function readAbsence(home: string): Absence | undefined {
  return ABSENCE_FILE.read(fileIn(home));
}

export function isAway(home: string): boolean {
  return Date.now() < (readAbsence(home)?.until ?? 0);
}

/** Starts an absence, or gives the present one another end. */
export function goAway(home: string, until: number): void {
  const since = (isAway(home) && readAbsence(home)?.since) || Date.now();
  ABSENCE_FILE.write(fileIn(home), { v: 1, since, until });
}

export function comeBack(home: string): void {
  rmSync(fileIn(home), { force: true });
}
