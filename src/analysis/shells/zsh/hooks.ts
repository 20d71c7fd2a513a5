import { UNKNOWN } from '../../../core/text/holes.ts';
import { quoted } from '../../../core/text/words.ts';
import type { Dialect, RunArguments } from '../bash/context.ts';
import { amended, type Context } from '../bash/context.ts';
import { ends, merge, type Outcome } from '../bash/state.ts';

/** The functions and traps that zsh runs by itself. */

const HOOK =
  /^(?:chpwd|precmd|preexec|periodic|zshexit|zshaddhistory|zsh_directory_name|command_not_found_handler|TRAP[A-Z\d]+)$/;

/** A hook may run at any time. It is followed where it is defined and again when the shell ends, and is never understood. */
export const afterDefinition: Dialect['afterDefinition'] = ({ pos, name, body }, state, context) => {
  // A name is expanded, and after the word `function` even a body in parentheses is a pattern for more names.
  const isComputed = /[$`{*?[]/.test(name.text) || (pos < name.pos && body.type === 'Subshell');
  if (!HOOK.test(name.value) && !isComputed) return state;
  context.shell.unknown(`when zsh calls the function ${name.text}`, 'code');
  const shell = context.shell.deeper();
  if (shell)
    context.interpreter.node(body, { ...state, parameters: [UNKNOWN] }, amended(context, { shell, certain: false }));
  return isComputed ? state : { ...state, traps: [...state.traps, quoted(name.value)] };
};

export function afterFolderChange(outcomes: Outcome[], context: Context, run: RunArguments): Outcome[] {
  if (context.calling.some(({ name }) => name.value === 'chpwd')) return outcomes;
  return outcomes.flatMap((outcome) => {
    const isCalled = outcome.status !== 'failed' && outcome.state.functions.has('chpwd');
    return isCalled ? run(['chpwd'], outcome.state, context, true) : outcome;
  });
}

/** When a function returns, tracing is as it was before, and a trap on `EXIT` that it has set runs in the caller's shell. */
export const afterFunction: Dialect['afterFunction'] = (outcomes, before, context) =>
  merge(
    outcomes.flatMap(({ state: left, status, jump }) => {
      const state = left.traces === before.traces ? left : { ...left, traces: before.traces };
      const outcome = { state, status, jump };
      const added =
        state.traps === before.traps ? [] : state.traps.filter((trap, index) => trap !== before.traps[index]);
      const shell = added.length > 0 ? context.shell.deeper() : undefined;
      if (!shell) return outcome;
      const inner = amended(context, { shell, locate: undefined, certain: false });
      const fired = added.flatMap((trap) => context.interpreter.source(trap, state, inner));
      return [outcome, ...fired.flatMap((after) => ends(after.state, 'either', jump))];
    }),
  );
