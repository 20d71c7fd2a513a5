import type { Program } from '../program.ts';
import { GO } from './go.ts';
import { PACKAGE_MANAGERS } from './javascript/managers.ts';
import { ORCHESTRATORS } from './javascript/orchestrators.ts';
import { JAVASCRIPT_TOOLS } from './javascript/tools.ts';
import { JVM } from './jvm.ts';
import { LANGUAGES } from './languages.ts';
import { LINTERS } from './linters.ts';
import { NATIVE } from './native.ts';
import { PHP } from './php.ts';
import { PYTHON_INSTALLERS } from './python/installers.ts';
import { PYTHON_TOOLS } from './python/tools.ts';
import { RUBY } from './ruby.ts';
import { RUST } from './rust.ts';
import { TASK_RUNNERS } from './task-runners.ts';
import { VERSION_MANAGERS } from './versions.ts';

/** Package managers, build tools, linters and task runners. */
export const TOOLCHAINS: readonly Program[] = [
  ...PACKAGE_MANAGERS,
  ...ORCHESTRATORS,
  ...JAVASCRIPT_TOOLS,
  ...PYTHON_INSTALLERS,
  ...PYTHON_TOOLS,
  ...GO,
  ...RUST,
  ...JVM,
  ...RUBY,
  ...PHP,
  ...NATIVE,
  ...LANGUAGES,
  ...LINTERS,
  ...TASK_RUNNERS,
  ...VERSION_MANAGERS,
];
