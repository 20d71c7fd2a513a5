import { currentInstallContext, installersFor } from '../../adapters/hosts/installers.ts';
import { messageOf } from '../../core/util/errors.ts';
import { currentSite, locationsOf } from '../../platform/locations.ts';
import { loadPolicy } from '../../state/policy/files.ts';
import { examineClassifier } from './classifier.ts';
import { examineDaemon } from './daemon.ts';
import { type Diagnosis, problem } from './finding.ts';
import { examineKnownBad, examineLedger, examinePolicy, examinePolicyNames } from './gate.ts';
import { examineHost } from './host.ts';
import { examineCredentials, examineRuntime } from './machine.ts';
import { examineApprovals, examineGrants } from './person.ts';
import { examineAlerts, examineHalts } from './recovery.ts';
import { examineSandbox } from './sandbox.ts';

interface Section {
  readonly title: string;
  readonly findings: readonly Diagnosis[];
}

/** Checks the hosts, the gate and the machine, as they are for this user in this folder. It changes nothing. */
export async function examine(): Promise<Section[]> {
  const surroundings = currentInstallContext();
  const { home, workspace, env } = surroundings;
  const { knownBad } = locationsOf(home);
  const daemon = await examineDaemon(home);
  const site = currentSite();
  const policy = loadPolicy(site);
  return [
    ...installersFor(undefined).map((installer) =>
      section(installer.title, () => examineHost(installer, surroundings, policy)),
    ),
    section('Gatehouse', () => [
      ...examinePolicy(policy),
      ...examinePolicyNames(site),
      examineClassifier(policy),
      examineKnownBad(knownBad),
      examineLedger(home),
      daemon,
      examineApprovals(home),
      examineGrants(home, policy),
    ]),
    section('Recovery', () => [...examineAlerts(home, policy), ...examineHalts(home)]),
    section('This machine', () => [examineRuntime('/', env), examineCredentials(home, workspace), examineSandbox()]),
  ];
}

function section(title: string, look: () => Diagnosis[]): Section {
  try {
    return { title, findings: look() };
  } catch (error) {
    const text = `This cannot be looked over: ${messageOf(error)}`;
    return { title, findings: [problem('doctor', text, 'Put that right, and run "gatehouse doctor" again.')] };
  }
}
