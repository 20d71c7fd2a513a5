import type { Program } from '../program.ts';
import { LINE_TOOLS } from './line-tools.ts';
import { LUA } from './lua.ts';
import { JAVASCRIPT_RUNTIMES } from './node.ts';
import { PYTHON_PROGRAM } from './python.ts';

export const INTERPRETERS: readonly Program[] = [PYTHON_PROGRAM, ...JAVASCRIPT_RUNTIMES, ...LINE_TOOLS, LUA];
