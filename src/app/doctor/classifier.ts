import type { Policy } from '../../core/policy/policy.ts';
import { inspectTarget } from '../../platform/files.ts';
import { toNative } from '../../platform/locations.ts';
import { type Diagnosis, ok, problem, warning } from './finding.ts';

/** Asks no model and reads no key, as an agent may run `doctor`. */
export function examineClassifier({ classifier }: Policy): Diagnosis {
  const { backend } = classifier;
  if (backend === 'none') return ok('classifier', 'No model is configured, so the built-in scorer rates what is left.');
  const configured = ok('classifier', `The ${backend} backend judges what is left. "gatehouse eval" measures it.`);
  if (backend !== 'anthropic' && backend !== 'openai') return configured;

  const { keyFile, keyVariable, url } = classifier;
  const fix = 'Save the key in a file, and name that as "keyFile" under "classifier".';
  if (keyFile) {
    const isThere = inspectTarget(toNative(keyFile))?.isFile();
    return isThere ? configured : problem('classifier', `The model's key file ${keyFile} is missing.`, fix);
  }
  if (keyVariable)
    return warning('classifier', `A hook that is installed for one user cannot see ${keyVariable}.`, fix);
  return url ? configured : problem('classifier', `The ${backend} backend has no key.`, fix);
}
