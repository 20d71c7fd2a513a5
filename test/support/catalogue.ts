import { fileURLToPath } from 'node:url';
import { allExamples } from '../../scripts/catalogue/examples.ts';
import { describesProgram, readCatalogue } from '../../scripts/catalogue/read.ts';

export const CATALOGUE = readCatalogue(fileURLToPath(new URL('../../catalogue', import.meta.url))).filter(({ entry }) =>
  describesProgram(entry),
);

/** The examples of all programs, each with its folder in the catalogue or its family in code. */
export const EXAMPLES = allExamples(CATALOGUE).map((example) => ({
  ...example,
  area: example.source.split('/').slice(0, 2).join('/'),
}));
