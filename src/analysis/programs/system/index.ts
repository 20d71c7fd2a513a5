import type { Program } from '../program.ts';
import { DESKTOP } from './desktop.ts';
import { DISKS } from './disks.ts';
import { KEYS } from './keys.ts';
import { PROCESSES } from './processes.ts';
import { SERVICES } from './services.ts';

export const SYSTEM: readonly Program[] = [PROCESSES, DISKS, SERVICES, DESKTOP, KEYS].flat();
