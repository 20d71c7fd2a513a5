import type { Call, Site } from '../core/call.ts';
import type { Environment } from '../core/environment.ts';
import type { Machine } from '../core/machine.ts';
import { expandHome, isWithin, resolvePath } from '../core/paths/path.ts';
import { mergePolicy } from '../core/policy/merge.ts';
import type { Policy } from '../core/policy/policy.ts';
import { readCall } from '../core/read-call.ts';
import { once } from '../core/util/memo.ts';
import { followLinks } from '../platform/files.ts';
import { foldersInSettings } from '../platform/host-files.ts';
import { type Caller, withHostShell } from '../platform/host-shell.ts';
import { currentHome, locationsOf, PLATFORM, toPortable } from '../platform/locations.ts';
import { createMachine, hiding } from '../platform/machine.ts';
import { readPolicyFiles } from '../state/policy/files.ts';
import { readOwnContainers } from '../state/session/containers.ts';
import { loadMemory } from '../state/session/memory.ts';
import type { GateOptions } from './interface.ts';
import { withGrants } from './person/grant-rules.ts';
import defer * as ownJobs from './recovery/own-job.ts';

/** One user's gate: their home, and how to get a call, its policy, and the facts about this machine. */
export interface GateContext extends Pick<GateOptions, 'confinement'> {
  readonly home: string;
  readonly env: Environment;
  isHidden(path: string): boolean;
  /** Throws if the input is no call. */
  read(input: unknown): Call;
  /** The policy files as they are now, with the person's grants. */
  policyAt(site: Site): Policy;
  /** `added` are the folders on the host's command line. A call from no host is taken for one of Claude Code. */
  machineFor(call: Call, caller?: Caller, added?: readonly string[]): Machine;
}

export function createContext({
  home: given,
  env = {},
  isHidden = () => false,
  confinement,
}: GateOptions): GateContext {
  const home = given === undefined ? currentHome() : toPortable(given);
  const alerts = once(() => followLinks(toPortable(locationsOf(home).alerts)));
  // A verdict quotes what a call would run, and `gatehouse check` shows it to an agent.
  const isUnread = (path: string): boolean => isHidden(path) || isWithin(path, alerts(), PLATFORM);
  return {
    home,
    env,
    isHidden,
    confinement,
    read: (input) => readCall(input, { home, platform: PLATFORM }),
    policyAt: (site) => withGrants(mergePolicy(readPolicyFiles({ ...site, home }), site), home, site),
    machineFor(call, caller, added = []) {
      const recalled = loadMemory(home, call, call.session);
      const addedFolders = (): string[] => [
        ...added.map((folder) => resolvePath(call.workspace, expandHome(folder, call.home), call.platform)),
        ...(recalled.addedFolders?.() ?? []),
        ...foldersInSettings(caller?.host ?? 'claude', call, env, recalled.worktrees?.main()),
      ];
      const running = once(() => ownJobs.runningAt(home, call));
      const ownContainers = once(() => readOwnContainers(home, call));
      const memory = { running, ownContainers, ...recalled, addedFolders };
      return hiding(withHostShell(createMachine(call, memory, env), call, env, caller), isUnread);
    },
  };
}
