import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import type { Site } from '../core/call.ts';
import { nativePath, type Platform, portablePath } from '../core/paths/path.ts';
import { recent } from '../core/util/memo.ts';

/** The platform that the gate runs on. Other Unix systems count as Linux. */
export const PLATFORM: Platform =
  process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

/** Converts a portable path to one that this system's calls accept. A native path stays as it is. */
export function toNative(path: string): string {
  return nativePath(path, PLATFORM);
}

/** Converts a native path to a portable one (see `core/paths/path.ts`). */
export function toPortable(path: string): string {
  return portablePath(path, PLATFORM);
}

/** The home of whoever runs the gate, as a portable path. It honours `$HOME`. */
export function currentHome(): string {
  return toPortable(homedir());
}

/** Where a person runs the command line. */
export function currentSite(): Site {
  const cwd = toPortable(process.cwd());
  return { cwd, workspace: cwd, home: currentHome(), platform: PLATFORM };
}

/** The folders of the state, each with the module that declares its records by `jsonFile` or `jsonLog`. */
const FOLDERS = {
  ledger: 'ledger', // state/ledger/
  sessions: 'sessions', // state/session/session.ts
  ownFiles: 'own-files', // state/session/own-files-format.ts
  containers: 'containers', // state/session/container-format.ts
  provenance: 'provenance', // state/session/marks.ts
  approvals: 'approvals', // state/approvals/requests.ts
  away: 'away', // state/approvals/away.ts
  grants: 'grants', // state/approvals/grants.ts
  approvalHistory: 'standing', // state/approvals/history.ts
  trust: 'trust', // state/policy/trust.ts
  classifier: 'classifier', // state/classifier/
  hookParents: 'callers', // state/recovery/hook-parents.ts
  halted: 'halted', // state/recovery/halted.ts
  interventions: 'interventions', // state/recovery/interventions.ts
  alerts: 'alerts', // state/alerts/queue.ts
  undo: 'undo', // state/saves/
  daemon: 'daemon', // adapters/daemon/address.ts
  sandboxes: 'sandboxes', // adapters/sandbox/channel.ts
  standIns: 'stand-ins', // adapters/sandbox/stand-ins.ts
  exports: 'exports', // app/export/cursor.ts
};

/** Native paths of what the gate keeps for one user. `knownBad` is a file, in the format of `state/known-bad/`. */
type Locations = Readonly<Record<keyof typeof FOLDERS | 'config' | 'userPolicy' | 'state' | 'knownBad', string>>;

const HOME_CHARACTERS = 1000;

/** Only the home decides: a project can set `XDG_*` variables, and must not be able to move the policy or the state. */
export const locationsOf = recent((home): Locations => {
  const config = join(toNative(home), '.config', 'gatehouse');
  const state = join(toNative(home), '.local', 'state', 'gatehouse');
  const folders = Object.fromEntries(Object.entries(FOLDERS).map(([key, name]) => [key, state + sep + name]));
  return {
    ...(folders as typeof FOLDERS),
    config,
    userPolicy: join(config, 'policy.jsonc'),
    state,
    knownBad: join(state, 'known-bad', 'list.bin'),
  };
}, HOME_CHARACTERS);
