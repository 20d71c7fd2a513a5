import { randomBytes } from 'node:crypto';
import { constants, fstatSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Site } from '../../core/call.ts';
import { describeProblem, type Policy } from '../../core/policy/policy.ts';
import { counted } from '../../core/text/counts.ts';
import { DAY_MS, KIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import { attempt, inspect, PRIVATE_FILE, withFile } from '../../platform/files.ts';
import { locationsOf } from '../../platform/locations.ts';
import { describeAge, listStatus } from '../../state/known-bad/status.ts';
import { findDamage } from '../../state/known-bad/store.ts';
import { FILE_BYTES, ledgerFiles } from '../../state/ledger/ledger.ts';
import { misnamedPolicies } from '../../state/policy/files.ts';
import { type Diagnosis, ok, problem, warning } from './finding.ts';

const STALE_MS = 7 * DAY_MS;
/** Room for some records, and more than a file system keeps inside a file's own entry. */
const TRIAL_BYTES = 16 * KIB;
const UPDATE = 'Run "gatehouse known-bad update".';

export function examinePolicy({ problems }: Policy): Diagnosis[] {
  if (problems.length === 0) return [ok('policy', 'The policy has no errors.')];
  const fix = 'Correct that line. Until then, every call that the floor does not deny asks.';
  return problems.map((found) => problem('policy', `The policy is broken: ${describeProblem(found)}`, fix));
}

export function examinePolicyNames(site: Site): Diagnosis[] {
  return misnamedPolicies(site).map(({ file }) =>
    problem('policy', `${file} is not read, so its rules do not hold.`, 'Move its rules into policy.jsonc beside it.'),
  );
}

export function examineKnownBad(file: string): Diagnosis {
  const damage = findDamage(file);
  if (damage) return problem('known-bad', `Installs cannot be checked: ${damage.message}.`, UPDATE);
  const { written, entries, feeds } = listStatus(file);
  if (!written) return warning('known-bad', 'There is no known-bad list, so no malware is known by name.', UPDATE);
  // An import renews the file without renewing what the feeds gave.
  const [time = written] = feeds.map(({ checked }) => checked).sort();
  const text = `The known-bad list has ${counted(entries, 'entry', 'entries')}, and was updated ${describeAge(time)}.`;
  return Date.now() - Date.parse(time) > STALE_MS ? warning('known-bad', text, UPDATE) : ok('known-bad', text);
}

export function examineLedger(home: string): Diagnosis {
  const folder = locationsOf(home).ledger;
  let nearest = folder;
  while (!inspect(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    tryWriting(nearest);
    const file = ledgerFiles(home).at(-1)?.file;
    if (file) tryAppending(file);
    return ok('ledger', `The ledger is in ${folder}.`);
  } catch (error) {
    const isFull = ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');
    return isFull
      ? problem('ledger', 'The ledger cannot be written, as the disk is full.', `Make room on the disk of ${nearest}.`)
      : problem(
          'ledger',
          `The ledger cannot be written: ${messageOf(error)}.`,
          `Make ${nearest} a folder that you can write to, with its files.`,
        );
  }
}

/** Only a write shows a full disk, a spent quota or a lack of inodes. The bytes are random, as a disk may compress. */
function tryWriting(folder: string): void {
  const trial = join(folder, `.gatehouse-trial-${process.pid}`);
  try {
    writeFileSync(trial, randomBytes(TRIAL_BYTES), { flag: 'wx', mode: PRIVATE_FILE, flush: true });
  } finally {
    attempt(() => rmSync(trial));
  }
}

/** A full file is not written to again. */
function tryAppending(file: string): void {
  if ((inspect(file)?.size ?? 0) >= FILE_BYTES) return;
  const isRegular = withFile(file, constants.O_RDWR | constants.O_APPEND, (opened) => fstatSync(opened).isFile());
  if (!isRegular) throw new Error(`${file} is not a regular file`);
}
