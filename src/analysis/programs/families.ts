import { BASICS } from './basics.ts';
import { FILES } from './files.ts';
import type { Program } from './program.ts';
import { SHELLS } from './shells.ts';

/** Every program that the gate knows, by family. */
export const FAMILIES: Readonly<Record<string, readonly Program[]>> = {
  basics: BASICS,
  files: FILES,
  shells: SHELLS,
};
