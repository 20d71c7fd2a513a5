import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import type { Site } from '../core/call.ts';
import { nativePath, type Platform, portablePath } from '../core/paths/path.ts';
import { recent } from '../core/util/memo.ts';

/** The platform that the gate runs on. Other Unix systems count as Linux. */
export const PLATFORM: Platform =
  process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

/** A path of the gate's own form, as this system's calls take it. A native path stays as it is. */
export function toNative(path: string): string {
  return nativePath(path, PLATFORM);
}

/** A path of this system, in the gate's own form. */
export function toPortable(path: string): string {
  return portablePath(path, PLATFORM);
}

/** The home of whoever runs the gate, in the gate's own form. It honours `$HOME`. */
export function currentHome(): string {
  return toPortable(homedir());
}

/** Where a person runs the command line. */
export function currentSite(): Site {
  const cwd = toPortable(process.cwd());
  return { cwd, workspace: cwd, home: currentHome(), platform: PLATFORM };
}

/** Native paths of what the gate keeps for one user. */
interface Locations {
  readonly config: string;
  readonly userPolicy: string;
  readonly state: string;
  readonly ledger: string;
  readonly exports: string;
  readonly sessions: string;
  readonly ownFiles: string;
  readonly provenance: string;
  readonly knownBad: string;
  readonly classifier: string;
  readonly trust: string;
  readonly callers: string;
  readonly containers: string;
  readonly halted: string;
  readonly alerts: string;
  readonly interventions: string;
  readonly daemon: string;
  readonly undo: string;
  readonly sandboxes: string;
  readonly standIns: string;
  readonly approvals: string;
  readonly grants: string;
  readonly standing: string;
}

const HOME_CHARACTERS = 1000;

/** Only the home decides: a project can set `XDG_*` variables, and must not be able to move the policy or the state. */
export const locationsOf = recent((home): Locations => {
  const config = join(toNative(home), '.config', 'gatehouse');
  const state = join(toNative(home), '.local', 'state', 'gatehouse');
  const inState = (...names: string[]): string => [state, ...names].join(sep);
  return {
    config,
    userPolicy: join(config, 'policy.jsonc'),
    state,
    ledger: inState('ledger'),
    exports: inState('exports'),
    sessions: inState('sessions'),
    ownFiles: inState('own-files'),
    provenance: inState('provenance'),
    knownBad: inState('known-bad', 'list.bin'),
    classifier: inState('classifier'),
    trust: inState('trust'),
    callers: inState('callers'),
    containers: inState('containers'),
    halted: inState('halted'),
    alerts: inState('alerts'),
    interventions: inState('interventions'),
    daemon: inState('daemon'),
    undo: inState('undo'),
    sandboxes: inState('sandboxes'),
    standIns: inState('stand-ins'),
    approvals: inState('approvals'),
    grants: inState('grants'),
    standing: inState('standing'),
  };
}, HOME_CHARACTERS);
