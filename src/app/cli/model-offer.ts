import { withValue } from '../../adapters/hosts/file-change.ts';
import { currentInstallContext, programOnPath } from '../../adapters/hosts/installers.ts';
import { readSettingsText } from '../../adapters/hosts/settings-file.ts';
import { currentHome, locationsOf } from '../../platform/locations.ts';
import { parsePolicy } from '../../state/policy/parser.ts';
import { proposeChange } from './settings-change.ts';
import { print } from './terminal.ts';

/** The backends that need no key of their own. */
const BACKENDS = ['claude', 'codex'];

/** A step of `install`: a model for the last step of the ladder, through an agent that is already here. */
export async function offerModel(): Promise<void> {
  const file = locationsOf(currentHome()).userPolicy;
  const before = readSettingsText(file);
  const { settings, problems } = parsePolicy(before ?? '', { scope: 'user', file });
  const classifier = BACKENDS.map((backend) => ({
    backend,
    program: programOnPath(backend, currentInstallContext()),
  })).find(({ program }) => program);
  if (!classifier || settings.classifier || problems.length > 0) return;
  print(
    '',
    `A model can judge the calls that no rule settles. They and your messages would go to "${classifier.backend}", on your account.`,
  );
  await proposeChange(
    { file, before, after: withValue(before?.trim() ? before : '{}\n', ['classifier'], classifier), isShared: false },
    false,
  );
}
