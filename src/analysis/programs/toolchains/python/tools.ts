import { FETCHED, isResolved } from '../../../../core/text/holes.ts';
import { noteListening } from '../../addresses.ts';
import { noteConsole } from '../../interpreters/unread.ts';
import { writeOutput } from '../../outputs.ts';
import type { LineHandlers } from '../../program.ts';

export const PYTHON_TOOLS: LineHandlers = {
  coverage: ({ command, options }) =>
    command.run(['python', ...(options.has('-m', '--module') ? ['-m'] : []), ...options.operands]),
  /** In `html:DIR` the second part is where the report goes, and in `term:skip-covered` it is a setting. */
  reports({ command, options }) {
    for (const report of options.values('--cov-report'))
      writeOutput(command, /^(?!term)[\w-]+:(.*)/s.exec(report)?.[1] ?? '');
  },
  /** A port alone is served on loopback. */
  runserver({ command, options }) {
    for (const address of options.operands) if (address.includes(':')) noteListening(command, address, 'runserver');
  },
  shell(line) {
    const { command, options } = line;
    noteConsole(line);
    const code = options.value('-c', '--command');
    const isTyped = command.stdin !== undefined && (isResolved(command.stdin) || command.stdin.includes(FETCHED));
    if (code !== undefined) command.run(['python', '-c', code]);
    else if (isTyped) command.run(['python', '-']);
  },
};
