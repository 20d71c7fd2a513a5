import type { Effect, EffectOf, Invocation } from '../../../core/effect.ts';
import { hasSecretShape } from '../../../core/secrets/variables.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { isStandardInput } from '../../files/actions.ts';
import { namesSecrets } from '../../files/search.ts';
import { orStandardInput, recordInput } from './lines.ts';

const WALKS_HISTORY = /^(?:log|whatchanged)$/;
const SHOWS_CHANGE = /^(?:show|diff)$/;

/** The filters that a search was made up for. Such a search is not the input of a later one. */
class JudgedFilters extends Set<Invocation> {}

/**
 * Judges a filter that picks secrets out of git's patches as the search that git would make itself: `git log -p | grep X`
 * as `git log -G X -p`. A single change is mostly the agent's own, so there only the shape of a key counts.
 */
export function searchPatches(command: Command, patterns: readonly string[], paths: readonly string[]): void {
  const sought = patterns.find(hasSecretShape) ?? patterns.find(namesSecrets);
  if (sought === undefined) return;
  const earlier = inputSources(command, paths);
  const judged = command.analysis.state(JudgedFilters);
  const sources = earlier
    .filter(readsContent)
    .map(({ invocation }) => invocation)
    .filter(({ program, parent }) => program === 'git' && !(parent && judged.has(parent)));
  judged.add(command.frame.invocation);
  for (const { args, cwd, place } of new Set(sources)) {
    const showsFile = args.some((word) => /^[^-].*:/.test(word));
    const verb = args.findIndex(
      (word) => WALKS_HISTORY.test(word) || (SHOWS_CHANGE.test(word) && hasSecretShape(sought) && !showsFile),
    );
    if (verb >= 0) command.with({ cwd, place }).run(['git', ...args.toSpliced(verb + 1, 0, '-G', sought)]);
  }
}

/**
 * The effects that a filter's input may come from. A file that the call wrote, or text that no file gave,
 * as from a variable, may hold whatever the call has read so far.
 */
function inputSources(command: Command, paths: readonly string[]): readonly Effect[] {
  const { analysis, fileSystem } = command;
  const isWritten = (real: string): boolean => fileSystem.files.writesBelow(real).length > 0;
  if (paths.some((path) => isWritten(fileSystem.files.realPath(command.absolute(path))))) return analysis.effects.soFar;
  if (command.stdin === undefined || isLiteral(command.stdin) || !orStandardInput(paths).some(isStandardInput))
    return [];
  const piped = recordInput(command).effects();
  const isRelayed = piped.every(({ kind }) => kind === 'inert');
  const readsWritten = piped
    .filter(readsContent)
    .some(({ invocation, target }) => invocation.program !== 'git' && isWritten(target.real));
  return isRelayed || readsWritten ? analysis.effects.soFar : piped;
}

function readsContent(effect: Effect): effect is EffectOf<'read'> {
  return effect.kind === 'read' && effect.access === 'content';
}

/** The expressions that a sed or awk program has between slashes. */
export function patternsBetweenSlashes(programs: readonly string[]): string[] {
  return programs.flatMap((program) => program.match(/(?<=\/)[^/]+(?=\/)/g) ?? []);
}
