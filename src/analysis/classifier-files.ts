import type { Site } from '../core/call.ts';
import type { Machine } from '../core/machine.ts';
import { foldPath } from '../core/paths/path.ts';
import { type ClassifierSettings, classifierFiles } from '../core/policy/classifier.ts';
import { Files } from './files/files.ts';

/** The machine with the classifier's key file marked as a credential, and its key file and program guarded like hook scripts. */
export function guardingClassifier(machine: Machine, settings: ClassifierSettings, site: Site): Machine {
  const { keys, programs } = classifierFiles(settings, site);
  if (keys.length + programs.length === 0) return machine;
  const files = new Files(machine, site.platform);
  const secret = keys.map((path) => foldPath(files.realPath(path), site.platform));
  return {
    ...machine,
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
