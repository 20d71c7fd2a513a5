import type { ProgramTable } from '../../core/program.ts';

/** The module `#catalogue`, which `scripts/catalogue/build.mjs` makes from the files in `catalogue/`. */

/** Loads one entry, checked and without its examples. */
export function entryNamed(name: string): ProgramTable | undefined;

/** The `secrets` of all entries: names and subcommands, such as `vault|bao login`, with their places. */
export const SECRET_PLACES: readonly (readonly [command: string, places: string])[];
