import type { Program } from '../program.ts';
import { GH } from './gh.ts';
import { GLAB } from './glab.ts';

export const FORGES: readonly Program[] = [GH, GLAB];
