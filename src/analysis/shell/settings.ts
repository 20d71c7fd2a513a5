import { TOKEN } from '../../model/text.ts';
import { noteSetting } from '../environment.ts';
import { type Context, commandIn } from './context.ts';
import type { State } from './state.ts';

/** Bash keeps these itself or acts on them, so that setting one does not do what it says. */
const SHELL_OWN =
  /^(?:BASH(?:PID|_\w+)|E?UID|PPID|GROUPS|FUNC(?:NAME|NEST)|DIRSTACK|PIPESTATUS|LINENO|EPOCH(?:SECONDS|REALTIME)|HISTCMD|COPROC(?:_PID)?|EXECIGNORE)$/;
/** Bash evaluates what these are set to. */
const COUNTERS = /^(?:OPTIND|S?RANDOM|SECONDS)$/;

/** Reports what setting a variable does to the shell, and to the programs that will see it. */
export function noteAssignment(name: string, value: string, state: State, context: Context): void {
  const shell = commandIn(state, context);
  const isNumber = value === TOKEN || /^(?:0|[1-9]\d*)$/.test(value);
  if (SHELL_OWN.test(name) || (COUNTERS.test(name) && !isNumber))
    shell.unknown(`setting ${name}, which is the shell's own`);
  noteSetting(shell, name, value);
}

/** Setting a read-only variable gives up the rest of the line, and bash goes on with the next. */
export function reportIfFixed(name: string, state: State, { shell }: Context): void {
  if (state.fixed.has(name)) shell.unknown(`what follows setting the read-only variable ${name}`);
}
