import type { Site } from '../core/call.ts';
import type { Machine } from '../core/machine.ts';
import { foldPath } from '../core/paths/path.ts';
import { type ClassifierSettings, classifierFiles } from '../core/policy/classifier.ts';
import { Files } from './files/files.ts';

/** The machine with a model's key file known as a credential, and with that and its program guarded as a hook's scripts are. */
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
