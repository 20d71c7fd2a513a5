import { TOKEN } from '../../../core/text/holes.ts';
import { print } from '../../files/actions.ts';
import { noteSetting } from '../environment.ts';
import { type Context, commandIn } from './context.ts';
import { isPlainNumber } from './parameters.ts';
import type { State, Value } from './state.ts';

/** Bash keeps these itself or acts on them, so that setting one does not do what it says. */
const OWN_VARIABLES = new RegExp(
  '^(?:BASH_(?:ALIASES|ARGC|ARGV0?|CMDS|COMMAND|COMPAT|LINENO|MONOSECONDS|REMATCH|SOURCE|SUBSHELL|VERSINFO|XTRACEFD)|' +
    'BASHPID|BASHOPTS|SHELLOPTS|E?UID|PPID|GROUPS|FUNCNAME|FUNCNEST|DIRSTACK|PIPESTATUS|LINENO|HISTCMD|EXECIGNORE|' +
    'EPOCHSECONDS|EPOCHREALTIME|COPROC(?:_PID)?)$',
);
/** Bash evaluates what these are set to. */
const COUNTERS = /^(?:OPTIND|S?RANDOM|SECONDS)$/;
/** The shell prints these, for `time` and for `select`. */
const PRINTED = /^(?:TIMEFORMAT|TIMEFMT|PS3|PROMPT3)$/;

export function isShellsOwn(name: string): boolean {
  return OWN_VARIABLES.test(name);
}

/** Reports what setting a variable does to the shell, and to the programs that will see it. */
export function noteAssignment(name: string, value: Value, state: State, context: Context): void {
  const shell = commandIn(state, context);
  const isNumber = typeof value === 'string' && (value === TOKEN || isPlainNumber(value));
  if (isShellsOwn(name) || (COUNTERS.test(name) && !isNumber))
    shell.unknown(`setting ${name}, which is the shell's own`);
  if (PRINTED.test(name)) print(shell, String(value));
  noteSetting(shell, name, typeof value === 'string' ? value : (value[0] ?? ''));
}

/** Setting a read-only variable gives up the rest of the line, and bash goes on with the next. */
export function reportIfFixed(name: string, state: State, { shell }: Context): void {
  if (state.fixed.has(name)) shell.unknown(`what follows setting the read-only variable ${name}`);
}
