import { fileURLToPath } from 'node:url';
import { describesProgram, readCatalogue } from '../../scripts/catalogue/read.ts';
import { FAMILIES } from '../../src/analysis/programs/families.ts';
import { rowsOf } from './judge.ts';

export const CATALOGUE = readCatalogue(fileURLToPath(new URL('../../catalogue', import.meta.url))).filter(({ entry }) =>
  describesProgram(entry),
);

export interface Example {
  /** The folder in the catalogue, or the family in code. */
  readonly area: string;
  readonly names: readonly string[];
  readonly command: string;
  readonly decision: string;
}

/** The examples of all programs, in the catalogue and in code. */
export const EXAMPLES: readonly Example[] = [
  ...CATALOGUE.flatMap(({ file, entry: { names, examples = {} } }) =>
    Object.entries(examples).map(([command, expected]) => {
      return { area: `catalogue/${file.split('/')[0]}`, names, command, decision: expected.split(' ')[0] ?? '' };
    }),
  ),
  ...Object.entries(FAMILIES).flatMap(([area, family]) =>
    family().flatMap(({ names, examples }) =>
      rowsOf(examples).map(([decision, command]) => ({ area, names, command, decision })),
    ),
  ),
];
