import type { Program } from '../program.ts';
import { AWK } from './awk.ts';
import { FILTERS } from './filters.ts';
import { SEARCHERS } from './grep.ts';
import { QUERIES } from './jq.ts';
import { REWRITERS } from './rewriters.ts';
import { SED } from './sed.ts';
import { VIEWERS } from './viewers.ts';

export const TEXT: readonly Program[] = [...FILTERS, ...SEARCHERS, SED, AWK, ...QUERIES, ...REWRITERS, ...VIEWERS];
