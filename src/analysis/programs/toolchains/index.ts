import type { Program } from '../program.ts';
import { JVM } from './jvm.ts';
import { NATIVE } from './native.ts';

/** The package managers, build tools and linters of the languages that have no family of their own. */
export const TOOLCHAINS: readonly Program[] = [...JVM, ...NATIVE];
