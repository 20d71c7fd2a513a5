import type { LineHandlers } from '../program.ts';
import { noteUnaccounted } from '../values.ts';
import { installOperands } from './packaged.ts';

const PLAIN_CODEGEN =
  /^(?:opt-level|debuginfo|debug-assertions|overflow-checks|lto|panic|strip|codegen-units|target-cpu|target-feature)(?:=|$)/;

export const RUST: LineHandlers = {
  install(line) {
    const destination = { ecosystem: 'crates', scope: line.words[0] === 'add' ? 'project' : 'global' } as const;
    installOperands(line, destination, '@', ['--version', '--vers']);
    for (const spec of line.options.values('--git')) line.command.emit({ kind: 'install', ...destination, spec });
  },
  /** A first word such as `+nightly` only picks the toolchain, unless it is a path. */
  toolchain({ command, words: [name = ''], options }) {
    if (!/^\+[\w.-]+$/.test(name)) command.unknown(`the toolchain ${name}`);
    return command.run([command.program, ...options.operands]);
  },
  /** Other settings of the compiler name a linker to run, or a path to write. */
  codegen({ command, options }) {
    const settings = options.values('-C', '--codegen').filter((each) => !PLAIN_CODEGEN.test(each));
    const paths = options.values('--emit', '--print').filter((each) => each.includes('='));
    noteUnaccounted(command, [...settings, ...paths]);
  },
  watch({ command, options }) {
    for (const line of options.values('-x', '--exec')) command.shell(`cargo ${line}`);
  },
};
