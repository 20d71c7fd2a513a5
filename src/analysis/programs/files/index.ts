import type { Program } from '../program.ts';
import { CHANGING } from './changing.ts';
import { COPYING } from './copying.ts';
import { LOOKING } from './looking.ts';

export const FILES: readonly Program[] = [...LOOKING, ...CHANGING, ...COPYING];
