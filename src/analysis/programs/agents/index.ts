import type { Program } from '../program.ts';
import { APPLY_PATCH } from './apply-patch.ts';
import { GATE } from './gatehouse.ts';
import { HOSTS } from './hosts.ts';
import { RTK } from './rtk.ts';

/** The gate's own command line, and those of the agents that it guards. */
export const AGENTS: readonly Program[] = [GATE, APPLY_PATCH, ...HOSTS, RTK];
