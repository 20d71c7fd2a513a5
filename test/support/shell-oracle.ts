import { analyse } from '../../src/analysis/analyse.ts';
import type { Site } from '../../src/core/call.ts';
import { DEFAULT_POLICY } from '../../src/core/policy/policy.ts';
import { isLiteral, isResolved, TOKEN, UNKNOWN } from '../../src/core/text/holes.ts';
import { createMachine } from '../../src/platform/machine.ts';

export const [WORD_END, PROBE_END, SCRIPT_END] = ['\x1f', '\x1e', '\x1d'];

/** An open hole stands for any text, and a word that is nothing else may be missing. */
function patternOf(words: readonly string[]): RegExp {
  const source = (character: string) => {
    if (isLiteral(character)) return character.replace(/[^\w\s]/, '\\$&');
    return character === TOKEN ? '\\w+' : UNKNOWN;
  };
  const sources = words.map((word) => {
    const characters = [...word];
    return word !== '' && !characters.some(isResolved) ? UNKNOWN : characters.map(source).join('') + WORD_END;
  });
  return new RegExp(`^${sources.join('').replace(new RegExp(`${UNKNOWN}+`, 'g'), '.*')}$`, 's');
}

/** The probes that the analysis did not foresee, unless it says that it could not follow the script. */
export function missed(site: Site, command: string, probes: readonly string[]): string[] | undefined {
  const effects = analyse({ ...site, tool: 'Bash', input: { command } }, createMachine(site), DEFAULT_POLICY);
  if (effects.some(({ kind, invocation }) => (kind === 'unknown' || kind === 'run') && invocation.program !== 'probe'))
    return undefined;
  const foreseen = effects
    .filter(({ invocation }) => invocation.program === 'probe')
    .map(({ invocation: { cwd, args } }) => patternOf([isResolved(cwd) ? cwd : UNKNOWN, ...args]));
  return probes.filter((probe) => !foreseen.some((pattern) => pattern.test(probe)));
}
