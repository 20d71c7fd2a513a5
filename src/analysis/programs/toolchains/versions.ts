import { followEnvrc } from '../activation/commands.ts';
import type { LineHandlers } from '../program.ts';

/** Programs that run a command with a tool chain of their choice. */
export const VERSIONS: LineHandlers = {
  /** The subcommand's last word is a program of its own, as in `go tool staticcheck`. */
  program: ({ command, words, options }) => command.run([...words.slice(-1), ...options.operands]),
  nvm({ command, words, options: { operands } }) {
    const namesVersion = /^(?:v?\d|lts|default$)/.test(operands[0] ?? '');
    const argv = [...(words[0] === 'run' ? ['node'] : []), ...operands.slice(namesVersion ? 1 : 0)];
    return argv.length > 0 ? command.run(argv) : undefined;
  },
  direnv({ command, options }) {
    const [folder = '.', ...argv] = options.operands;
    followEnvrc(command.in(folder));
    return command.run(argv);
  },
};
