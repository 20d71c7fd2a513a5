import { readSettingsText } from '../../adapters/hosts/settings-file.ts';
import { appendRule } from '../../core/policy/append.ts';
import { channelsOf } from '../../gate/recovery/alerts/raise.ts';
import { currentHome, locationsOf } from '../../platform/locations.ts';
import { parsePolicy } from '../../state/policy/parser.ts';
import { proposeChange } from './settings-change.ts';
import { print } from './terminal.ts';

/** Offers desktop alerts, unless the person has already chosen or the policy is broken. */
export async function offerAlerts(): Promise<void> {
  const home = currentHome();
  const file = locationsOf(home).userPolicy;
  const before = readSettingsText(file);
  const { settings, problems } = parsePolicy(before ?? '', { scope: 'user', file });
  if (settings.alerts || problems.length > 0 || channelsOf(home).length > 0) return;
  print('', 'The gate can show a desktop alert when an agent hits the floor or waits for you.');
  const after = appendRule(before ?? '', 'alerts', { type: 'desktop' });
  if (await proposeChange({ file, before, after, isShared: false }, false))
    print('"gatehouse drill" sends a test alert.');
}
