import type { Program } from '../program.ts';
import { WINDOWS_FILES } from './files.ts';
import { WINDOWS_SHELLS } from './shells.ts';
import { WINDOWS_SYSTEM } from './system.ts';

export const WINDOWS: readonly Program[] = [...WINDOWS_SHELLS, ...WINDOWS_FILES, ...WINDOWS_SYSTEM];
