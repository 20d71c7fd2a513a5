import { hasFailedToStart } from '../../adapters/daemon/address.ts';
import { findDaemon } from '../../adapters/daemon/control.ts';
import { type Diagnosis, ok, warning } from './finding.ts';

/** No verdict depends on the daemon, so its absence is never a problem. */
export async function examineDaemon(home: string): Promise<Diagnosis> {
  const pid = await findDaemon(home);
  if (pid !== undefined) return ok('daemon', `The daemon answers, as process ${pid}.`);
  if (!hasFailedToStart(home)) return ok('daemon', 'The daemon is not running. A hook starts it when needed.');
  return warning('daemon', 'The daemon did not start, so each call takes longer.', 'Run "gatehouse daemon start".');
}
