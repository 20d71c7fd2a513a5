import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { describeAge, listStatus } from '../known-bad/status.ts';
import { findDamage } from '../known-bad/store.ts';
import { attempt, inspect, inspectTarget } from '../machine/files.ts';
import { misnamedPolicies } from '../machine/policy-files.ts';
import type { Site } from '../model/call.ts';
import { counted } from '../model/counts.ts';
import { DAY_MS } from '../model/units.ts';
import { describeProblem, type Policy } from '../policy/policy.ts';
import { type Finding, ok, problem, warning } from './finding.ts';

const STALE_MS = 7 * DAY_MS;
const UPDATE = 'Run "gatehouse known-bad update".';

export function examinePolicy({ problems }: Policy): Finding[] {
  if (problems.length === 0) return [ok('policy', 'The policy has no errors.')];
  const fix = 'Correct that line. Until then, every call that the floor does not deny asks.';
  return problems.map((found) => problem('policy', `The policy is broken: ${describeProblem(found)}`, fix));
}

export function examinePolicyNames(site: Site): Finding[] {
  return misnamedPolicies(site).map(({ file }) =>
    problem('policy', `${file} is not read, so its rules do not hold.`, 'Move its rules into policy.jsonc beside it.'),
  );
}

export function examineKnownBad(file: string): Finding {
  const damage = findDamage(file);
  if (damage) return problem('known-bad', `Installs cannot be checked: ${damage.message}.`, UPDATE);
  const { written, entries, feeds } = listStatus(file);
  if (!written) return warning('known-bad', 'There is no known-bad list, so no malware is known by name.', UPDATE);
  // An import renews the file without renewing what the feeds gave.
  const [time = written] = feeds.map(({ checked }) => checked).sort();
  const text = `The known-bad list has ${counted(entries, 'entry', 'entries')}, and was updated ${describeAge(time)}.`;
  return Date.now() - Date.parse(time) > STALE_MS ? warning('known-bad', text, UPDATE) : ok('known-bad', text);
}

export function examineLedger(folder: string): Finding {
  let nearest = folder;
  while (!inspect(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  const mayWrite = attempt(() => accessSync(nearest, constants.W_OK) ?? true);
  return mayWrite && inspectTarget(nearest)?.isDirectory()
    ? ok('ledger', `The ledger is in ${folder}.`)
    : problem('ledger', 'The ledger cannot be written.', `Make ${nearest} a folder that you can write to.`);
}
