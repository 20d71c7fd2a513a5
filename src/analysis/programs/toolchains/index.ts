import type { Program } from '../program.ts';
import { GO } from './go.ts';
import { PACKAGE_MANAGERS } from './javascript/managers.ts';
import { JAVASCRIPT_TOOLS } from './javascript/tools.ts';
import { PYTHON_INSTALLERS } from './python/installers.ts';
import { TASK_RUNNERS } from './task-runners.ts';

/** Package managers, build tools, linters and task runners. */
export const TOOLCHAINS: readonly Program[] = [
  ...PACKAGE_MANAGERS,
  ...JAVASCRIPT_TOOLS,
  ...PYTHON_INSTALLERS,
  ...GO,
  ...TASK_RUNNERS,
];
