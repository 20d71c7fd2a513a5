import type { Call } from '../../../core/call.ts';
import { type Effect, effectKey, isPastLimit } from '../../../core/effect.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Machine } from '../../../core/machine.ts';
import type { ShellKind } from './dialect.ts';

/** One pass over a call, which takes some of its shells for zsh and the others for Bash. */
export interface Reading {
  /** All readings of a call share the time for a verdict. */
  readonly deadline: number;
  isZsh(kind: ShellKind, source: string): boolean;
}

/** From the surest to be zsh. Each reading takes one more of these for it. */
const MAYBE_ZSH: readonly ShellKind[] = ['zsh', 'login', 'host'];

/** Quoted text in which nothing is expanded or escaped, and redirections that cannot meet another. */
const INERT = /'[^'\\]+'|"[^"$`\\]+"| 2>(?:&1|\/dev\/null)(?=[ ;\n]|$)/g;
const PLAIN_WORDS = /^(?:[\w \t\n./,:+@%;|*-]|&&|(?<=-[\w-]*)=|(?<= )~\/)*$/;
/** Words that are programs with the same arguments in both shells, as opposed to any that a shell has built in. */
const PROGRAM =
  /^\s*(?:$|(?:cd [\w./~][^\s]*\s*$)|(?:git|gh|ls|cat|head|tail|wc|grep|rg|find|sed|sort|mkdir|npm|npx|pnpm|yarn|node|python3?|cargo|go|make)(?:\s|$))/;

/** Whether a command is so plain that both shells surely read it alike, which spares most calls a second reading. */
function readsAlike(source: string): boolean {
  if (source.length > 1000) return false;
  const bare = source.replace(INERT, (text) => (text.startsWith(' ') ? '' : '%'));
  const hasPipedCd = /\|\s*cd /.test(bare);
  return (
    PLAIN_WORDS.test(bare) &&
    !/\*\*\*|cd \S*\*/.test(bare) &&
    !hasPipedCd &&
    bare.split(/[;|&\n]/).every((part) => PROGRAM.test(part))
  );
}

function hostMayRunZsh({ platform, input }: Call, machine: Machine): boolean {
  const isNamed = typeof input.shell === 'string' && input.shell.includes('zsh');
  return platform === 'darwin' || isNamed || (machine.mayRunZsh?.() ?? false);
}

/**
 * The effects of a call with every shell read as Bash, and then those that only show where one is read as zsh. A call is
 * read again as a whole, since what one reading writes is not there for the other.
 */
export function inEveryReading(call: Call, machine: Machine, analyse: (reading: Reading) => Effect[]): Effect[] {
  const deadline = machine.now() + LIMITS.verdictMs;
  const met = new Set<ShellKind>();
  const read = (asZsh: readonly ShellKind[]): Effect[] =>
    analyse({
      deadline,
      isZsh(kind, source) {
        if (kind !== 'sh' && !readsAlike(source)) met.add(kind);
        return asZsh.includes(kind);
      },
    });
  let effects = read([]);
  for (const [index, kind] of MAYBE_ZSH.entries()) {
    if (!met.has(kind) || effects.some(isPastLimit) || (kind === 'host' && !hostMayRunZsh(call, machine))) continue;
    const known = new Set(effects.map(effectKey));
    effects = effects.concat(read(MAYBE_ZSH.slice(0, index + 1)).filter((effect) => !known.has(effectKey(effect))));
  }
  return effects;
}
