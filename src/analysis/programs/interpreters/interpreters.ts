import type { Program } from '../program.ts';
import { PYTHON_PROGRAM } from './python.ts';

export const INTERPRETERS: readonly Program[] = [PYTHON_PROGRAM];
