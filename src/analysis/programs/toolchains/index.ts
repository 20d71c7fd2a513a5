import type { Program } from '../program.ts';
import { PHP } from './php.ts';
import { RUBY } from './ruby.ts';
import { RUST } from './rust.ts';
import { VERSION_MANAGERS } from './versions.ts';

/** The package managers, build tools and linters of the languages that have no family of their own. */
export const TOOLCHAINS: readonly Program[] = [...RUST, ...RUBY, ...PHP, ...VERSION_MANAGERS];
