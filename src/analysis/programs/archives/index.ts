import type { Program } from '../program.ts';
import { ARCHIVERS } from './archivers.ts';
import { COMPRESSORS } from './compressors.ts';
import { TAR } from './tar.ts';

export const ARCHIVES: readonly Program[] = [TAR, ...ARCHIVERS, ...COMPRESSORS];
