import { derivedFrom, isResolved, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { wordSet } from '../../../core/text/words.ts';
import { afterNumber } from '../bash/arithmetic.ts';
import type { Dialect } from '../bash/context.ts';
import { amended, type Context, commandIn } from '../bash/context.ts';
import { isPlainNumber, lookUp as lookUpInBash } from '../bash/parameters.ts';
import { noteAssignment } from '../bash/settings.ts';
import {
  anyElements,
  type Exported,
  type State,
  shadowed,
  type Value,
  variableOf,
  withVariable,
} from '../bash/state.ts';

/** The variables that zsh gives a meaning, and what an assignment does there. */

/** Each array is the same variable as the list with colons. */
const TIED = new Map([
  ['path', 'PATH'],
  ['cdpath', 'CDPATH'],
]);
/** Their values are commands, or name them. */
const CODE =
  /^(?:(?:READ)?NULLCMD|STTY|(?:dis_)?(?:functions|[gs]?aliases)|commands|(?:chpwd|precmd|preexec|periodic|zshexit|zshaddhistory|zsh_directory_name)_functions)$/;
/** These load code when they are used. */
const LOADING = wordSet('module_path MODULE_PATH PROMPT4');
/** Setting one changes what later commands do. */
const STEERING = wordSet(
  'fpath FPATH mapfile options nameddirs dirstack ARGV0 TMPPREFIX histchars HISTCHARS PWD OLDPWD GID EGID',
);
/** Setting one is an error. */
const READ_ONLY = wordSet(`status ARGC TTYIDLE ZSH_SUBSHELL ZSH_EVAL_CONTEXT zsh_eval_context history historywords
  parameters builtins modules reswords patchars funcstack functrace jobdirs jobstates jobtexts userdirs usergroups`);
/** What these are set to is evaluated as arithmetic. */
const INTEGERS = wordSet(`COLUMNS LINES HISTSIZE SAVEHIST SHLVL KEYTIMEOUT LISTMAX MAILCHECK ERRNO TRY_BLOCK_ERROR
  TRY_BLOCK_INTERRUPT ZLE_RPROMPT_INDENT`);
/** zsh sets these itself, or knows them by a second name, so they may not hold what they were set to. */
const VOLATILE =
  /^(?:MATCH|match|MBEGIN|mbegin|MEND|mend|USERNAME|PS[1-4]|PROMPT[2-4]?|prompt|R?PROMPT|RPS1|MANPATH|manpath|MAILPATH|mailpath|FIGNORE|fignore|PSVAR|psvar|WATCH|watch)$/;
const ONLY_IN_BASH = wordSet('BASH_SOURCE BASHPID BASH_VERSINFO PIPESTATUS EPOCHSECONDS');

/** Whether declaring or removing a variable does more than it says. */
export function isSpecial(name: string): boolean {
  return name === 'argv' || TIED.has(name) || CODE.test(name) || LOADING.has(name) || STEERING.has(name);
}

type VariableType = 'integer' | 'association';

/** A variable's type is kept as a variable under a name that no script can use, so that it outlasts a join of states. */
export function withType(state: State, name: string, type: VariableType): State {
  return withVariable(state, `${type} ${name}`, '');
}

function mayHaveType(state: State, name: string, type: VariableType): boolean {
  return state.variables.has(`${type} ${name}`);
}

export const isArray: Dialect['isArray'] = (name, state) =>
  /^(?:[@*]|argv)$/.test(name) || TIED.has(name) || Boolean(variableOf(state, name)?.mayBeArray);

export const lookUp: Dialect['lookUp'] = (name, state, context) => {
  const { shell, calling } = context;
  const list = TIED.get(name);
  if (list) return lookUpInBash(list, state, shell)[0]?.split(':') ?? [];
  if (name === 'mapfile') shell.unknown('the file that $mapfile reads');
  if (name === 'argv') return lookUpInBash('@', state, shell);
  if (name === '0') return [calling.at(-1)?.name.value ?? shell.frame.file ?? state.parameters[0] ?? ''];
  if (name === 'status' || name === 'ARGC' || name === 'pipestatus') return [TOKEN];
  if (name === 'history' || name === 'historywords') return [SECRET];
  if (ONLY_IN_BASH.has(name) && !variableOf(state, name)) return [''];
  const values = lookUpInBash(name, state, shell);
  if (mayHaveType(state, name, 'association')) return anyElements(values);
  return VOLATILE.test(name) ? [derivedFrom(...values)] : values;
};

export const assign: Dialect['assign'] = (state, context, name, value, exported) => {
  const values = typeof value === 'string' ? [value] : value;
  const list = TIED.get(name);
  if (list) {
    noteAssignment(list, values.join(':'), state, context);
    return withVariable(state, list, values.join(':'), list === 'PATH' || undefined);
  }
  if (name === 'argv') return { ...state, parameters: [state.parameters[0] ?? '', ...values] };
  noteSpecial(name, values, state, context);
  const isNumber = values.every((each) => each === TOKEN || isPlainNumber(each));
  if (isNumber || !(INTEGERS.has(name) || mayHaveType(state, name, 'integer')))
    return replacing(state, name, value, exported);
  const evaluated = afterNumber(values.join(' '), state, context);
  return replacing(evaluated, name, typeof value === 'string' ? derivedFrom(value) : anyElements(values), exported);
};

/** Arithmetic makes a new variable an integer, which evaluates all that it is set to from then on. */
export const assignNumber: Dialect['assignNumber'] = (state, context, name) => {
  const [value = UNKNOWN] = variableOf(state, name)?.values ?? [];
  const after = assign(state, context, name, TOKEN);
  return isResolved(value) && !isArray(name, state) ? after : withType(after, name, 'integer');
};

/** A text takes the place of a whole array. */
function replacing(state: State, name: string, value: Value, exported: Exported | undefined): State {
  const isOverArray = typeof value === 'string' && variableOf(state, name)?.mayBeArray;
  return withVariable(isOverArray ? shadowed(state, name, value) : state, name, value, exported);
}

function noteSpecial(name: string, values: readonly string[], state: State, context: Context): void {
  if (READ_ONLY.has(name) || state.fixed.has(name)) context.failures.push(state);
  if (STEERING.has(name)) commandIn(state, context).unknown(`setting ${name}, which is zsh's own`);
  if (!CODE.test(name) && !LOADING.has(name)) return;
  commandIn(state, context).emit({ kind: 'run', code: 'injected', what: `setting ${name} in zsh` });
  const shell = context.shell.deeper();
  if (!shell || !CODE.test(name)) return;
  for (const code of values.filter(isResolved))
    context.interpreter.source(code, state, amended(context, { shell, locate: undefined, certain: false }));
}
