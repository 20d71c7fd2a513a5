import type { Program } from '../program.ts';
import { DESKTOP } from './desktop.ts';
import { DISKS } from './disks.ts';
import { KEYS } from './keys.ts';
import { PROCESSES } from './processes.ts';

export const SYSTEM: readonly Program[] = [PROCESSES, DISKS, DESKTOP, KEYS].flat();
