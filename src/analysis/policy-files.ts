import { posix } from 'node:path';
import type { Site } from '../core/call.ts';
import type { Machine } from '../core/machine.ts';
import { foldPath } from '../core/paths/path.ts';
import { classifierFiles } from '../core/policy/classifier.ts';
import type { Policy } from '../core/policy/policy.ts';
import { Files } from './files/files.ts';

/**
 * The machine with the classifier's key file and each policy that holds an alert's URL marked as credentials, and the
 * classifier's key file and program guarded like hook scripts.
 */
export function guardingPolicyFiles(machine: Machine, { classifier, alertFiles }: Policy, site: Site): Machine {
  const { keys, programs } = classifierFiles(classifier, site);
  if (keys.length + programs.length + alertFiles.length === 0) return machine;
  const files = new Files(machine, site.platform);
  // A search of a policy's folder would show its lines too.
  const secret = [...keys, ...alertFiles, ...alertFiles.map(posix.dirname)].map((path) =>
    foldPath(files.realPath(path), site.platform),
  );
  const unread = alertFiles.map((path) => foldPath(files.realPath(path), site.platform));
  return {
    ...machine,
    // A verdict quotes what a call would run, and `gatehouse check` shows it to an agent.
    readText: (path, encoding) =>
      unread.includes(foldPath(path, site.platform)) ? undefined : machine.readText(path, encoding),
    provenance: (path) => (secret.includes(foldPath(path, site.platform)) ? 'credential' : machine.provenance(path)),
    credentialCopies: () => [...secret, ...(machine.credentialCopies?.() ?? [])],
    guardedPaths: {
      gate: machine.guardedPaths.gate,
      host() {
        const own = [...keys, ...programs].filter((path) => machine.entry(files.realPath(path))?.kind !== 'directory');
        return [...machine.guardedPaths.host(), ...own.flatMap((path) => [path, files.realPath(path)])];
      },
    },
  };
}
