import { isResolved } from '../../../core/text/holes.ts';
import type { State } from './state.ts';

/** The options with which a shell prints what it runs, and so any secret in that. */
const OPTIONS = [
  { field: 'traces', letter: 'x', name: 'xtrace' },
  { field: 'verbose', letter: 'v', name: 'verbose' },
] as const;

/**
 * The state after flags as `set` or a shell's command line takes them: `-eux`, `+x`, `-o xtrace`, `--verbose`, and zsh's
 * `+o NO_XTRACE`. A name on its own switches its option on. So may a flag that cannot be seen.
 */
export function withTracing(before: State, flags: readonly string[]): State {
  let state = before;
  for (const [index, flag] of flags.entries()) {
    const [, negation, word] = /^(no)?(.*)/s.exec(flag.toLowerCase().replaceAll(/[-_]/g, '')) ?? [];
    for (const { field, letter, name } of OPTIONS) {
      const isLetter = /^[+-]\w+$/.test(flag) && flag.includes(letter);
      if (!isLetter && word !== name && isResolved(flag)) continue;
      const isName = word === name;
      const hasPlus = isName ? /^\+\w*o$/.test(flags[index - 1] ?? '') : flag.startsWith('+');
      const isOn = isName ? hasPlus === Boolean(negation) : !hasPlus;
      if (state[field] !== isOn) state = { ...state, [field]: isOn };
    }
  }
  return state;
}
