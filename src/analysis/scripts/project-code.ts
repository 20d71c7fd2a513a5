import { posix } from 'node:path';
import { isLoopback } from '../../core/address.ts';
import { isIndefinite } from '../../core/definite.ts';
import type { Effect, EffectOf, Invocation, Target } from '../../core/effect.ts';
import { isPattern } from '../../core/paths/glob.ts';
import { isWithin } from '../../core/paths/path.ts';
import { isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import { KIB } from '../../core/text/units.ts';
import { once } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import type { Recording } from '../engine/effect-log.ts';
import { lossOf } from '../files/loss.ts';
import { hostOf } from '../servers/requests.ts';
import { authorshipOf, changesTargets, newStatements, originalText } from './authorship.ts';

/**
 * In code that the project already had, only definite harm counts. But the agent chooses that code's arguments and
 * input, so whatever they may control counts in full: `./clean.sh ~` is judged as the agent's own delete.
 */

/** Programs that are dangerous if their name is passed to a wrapper that the gate does not know. */
const DANGEROUS_PROGRAM = /^(?:rm|dd|sudo|(?:ba|z)?sh|curl|wget|ssh|scp|git|p?kill|xargs|eval|node|python3?)(?:\s|$)/;
/** The same for programs whose name alone could just as well be an ordinary argument. */
const COMMAND_LINE =
  /^(?:p?npm|[np]px|yarn|bunx?|pip3?|uvx?|cargo|twine|gh|docker|kubectl|helm|terraform|tofu|pulumi|aws|gcloud|az|psql|mysql|redis-cli|rsync|cat|mv|cp|chmod|chown|shred|killall|env|perl|ruby|drop (?:table|database|schema)|truncate table|delete from)\s|^find [~/.]/i;
const REMOVES = /^(?:rm(?:tree|dir|rf)?|unlink|p?remove|del|delete|trash)$/i;
const LARGEST_INPUT = 16 * KIB;
const SEARCH_PATH = /^(?:\w*PATH|HOME|PWD|OLDPWD)$/;

/** The `unknown` effects that stand for running computed code, or changing a computed path. */
class ComputedEffects extends Set<Effect | undefined> {}

/** Reports project code whose target or text is computed, and so could come from the call's arguments or input. */
export function reportComputed(command: Command, what: string): void {
  command.unknown(what, 'code');
  command.analysis.state(ComputedEffects).add(command.analysis.effects.findLast());
}

/** Whether a value could point code at something outside the workspace: it is unknown, or it names such a thing. */
export function mayAimElsewhere(command: Command, word: string): boolean {
  const value = withoutName(word);
  if (!isResolved(value)) return true;
  if (/^[a-z+]+:\/\//i.test(value)) return !isLoopback(hostOf(value));
  if (!/^[~/]|^\.\.|^\S*\//.test(value) || value === '/dev/null') return false;
  const { zone, roles } = command.fileSystem.target(command.absolute(value));
  return value.startsWith('~') || roles.length > 0 || (zone !== 'workspace' && zone !== 'temp');
}

/** Whether a value looks like the start of a command that code may be meant to run. */
export function mayBeCommand(word: string): boolean {
  return withoutName(word)
    .split(/[;&|\n]/)
    .map((part, index) =>
      index === 0 || /\S\s/.test(part.trim()) ? part.trim().replace(/^(?:\/usr)?\/bin\//, '') : '',
    )
    .some((part) => DANGEROUS_PROGRAM.test(part) || COMMAND_LINE.test(part));
}

/** Whether a function or program whose name suggests deleting is given a path with unsaved work. */
export function mayDeleteWork(command: Command, name: string, values: readonly string[]): boolean {
  const words = name.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/);
  return words.some((word) => REMOVES.test(word)) && values.some((value) => namesUnsavedWork(command, value));
}

function withoutName(word: string): string {
  return word.replace(/^[\w.-]+=/, '');
}

function namesUnsavedWork(command: Command, word: string): boolean {
  const { fileSystem } = command;
  if (word === '' || word.startsWith('-') || /\s/.test(word)) return false;
  const target = fileSystem.target(command.absolute(word));
  return (
    target.zone === 'workspace' &&
    (fileSystem.files.entry(target.real) !== undefined || isPattern(target.real)) &&
    lossOf(target, fileSystem) !== 'nothing'
  );
}

/**
 * Whether a partly computed delete is directly in home, or in a folder such as `~/Documents`, and outside the
 * workspace.
 */
function deletesPersonalFiles(
  { fileSystem: { home, workspace, platform } }: Command,
  effect: EffectOf<'delete'>,
): boolean {
  const folder = posix.dirname(`${effect.target.path.split(UNKNOWN, 1)[0]}x`);
  const isOutside = isWithin(folder, home, platform) && !isWithin(folder, workspace, platform);
  return (
    isOutside &&
    /^(?:$|\/(?:Documents|Desktop|Downloads|Pictures|Music|Videos|Movies)(?:\/|$))/.test(folder.slice(home.length))
  );
}

/** Whether a delete is that of `rm -rf "$DIR"/*`, in a script that neither sets the variable nor checks it. */
function emptiesRoot({ target }: EffectOf<'delete'>, source: string): boolean {
  if (!target.path.endsWith('/*') || /\bset +-\w*u|nounset|^\s*(?:\.|source|-?include) /m.test(source)) return false;
  return [...source.matchAll(/\brm .*?\$[({]?([A-Z]\w*)[)}]?"?\/"?\*/g)].some(
    ([, name]) =>
      !new RegExp(`\\b${name}\\s*[:?+]?[=?]|-[dnz] +"?\\$[({]?${name}\\b|(?:for|read|ifn?def) .*\\b${name}\\b`).test(
        source,
      ),
  );
}

/** What the session has put into the files that a script reads or sources. */
function writtenInput(caller: Command, script: Target, effects: readonly Effect[], source: string): string[] {
  const { files } = caller.fileSystem;
  const reads = effects.flatMap((effect) => (effect.kind === 'read' && effect.access !== 'names' ? effect : []));
  return reads.flatMap(({ target, access }) => {
    const { real, zone, roles } = target;
    if (real === script.real || roles.length > 0 || (zone !== 'workspace' && zone !== 'temp')) return [];
    const pending = files.pendingWrite(real)?.contents;
    const entry = files.machine.entry(real);
    const isStored = entry?.kind === 'file' && entry.size <= LARGEST_INPUT;
    if (!pending && (!isStored || authorshipOf(caller, target) === 'unchanged')) return [];
    const before = originalText(caller, real) ?? '';
    const after = pending?.join('\n') ?? files.machine.readText(real) ?? '';
    const together = { before: `${before}\n${source}`, after: `${after}\n${source}` };
    if (access === 'use') return changesTargets(together, 'delete') || changesTargets(together, 'run') ? UNKNOWN : [];
    return newStatements({ before, after })
      .flatMap((line) => line.split(/["']/))
      .map((value) => value.trim())
      .filter((value) => value !== '' && !value.includes('://'));
  });
}

/**
 * Clears `definiteOnly` on those effects of a project script that the caller's arguments, variables, folder or input may
 * have caused, so that they count as the agent's. A word that the script itself contains, such as a task's name, is ignored.
 */
export function attributeToCaller(caller: Command, script: Target, source: string, recording: Recording): void {
  const effects = recording.effects();
  const isDoubtful = (effect: Effect): boolean => effect.definiteOnly && isIndefinite(effect);
  if (!effects.some(isDoubtful)) return;
  const { env, stdin, invocation: own } = caller.frame;
  const variables = [...env].filter(([name, value]) => !SEARCH_PATH.test(name) && !value.includes(SECRET));
  const args = caller.args.filter((word) => posix.normalize(caller.absolute(word)) !== script.path);
  const attached = args.filter((word) => /^-[a-z][^=]+$/i.test(word)).map((word) => word.slice(2));
  const handed = [...args.map(withoutName), ...attached, ...variables.map(([, value]) => value)];
  const isAimed = handed.some((value) => mayAimElsewhere(caller, value));
  const words = new Set([...handed, stdin ?? ''].flatMap((value) => value.split(/[\s;&|()]+/)));
  const isHanded = (word: string): boolean =>
    word !== '' && isResolved(word) && words.has(word) && !source.includes(word);
  const takesHanded = ({ args }: Invocation): boolean => args.some(isHanded);
  const isElsewhere = mayAimElsewhere(caller, caller.cwd);
  const written = once(() => writtenInput(caller, script, effects, source));
  const paths = handed.flatMap((value) => value.split(/[\s,"']+/)).filter((part) => /^~|^\/\w/.test(part));
  const isFed = once(() =>
    [...paths, ...written()].some((value) => mayAimElsewhere(caller, value) || mayBeCommand(value)),
  );
  // A sourced script also sees the variables that are not exported.
  const isSourced = /^(?:\.|source)$/.test(caller.program);

  /** For a delete of a computed path, and for computed code. */
  const isTargetChosen = (effect: Effect): boolean => {
    if (stdin || isElsewhere || isFed()) return true;
    if (effect.kind === 'unknown' && handed.some(mayBeCommand)) return true;
    if (effect.kind === 'delete' && (isSourced || deletesPersonalFiles(caller, effect) || emptiesRoot(effect, source)))
      return true;
    return mayDeleteWork(caller, effect.kind === 'unknown' ? effect.what : effect.kind, [...handed, ...written()]);
  };

  const isSteered = (effect: Effect): boolean => {
    const isComputed = caller.analysis.state(ComputedEffects).has(effect);
    if (effect.kind === 'unknown' && !isComputed)
      return effect.invocation !== own && isHanded(effect.invocation.program);
    if (isAimed || (effect.invocation !== own && takesHanded(effect.invocation))) return true;
    return (effect.kind === 'delete' || isComputed) && isTargetChosen(effect);
  };
  recording.rewrite((effect) =>
    isDoubtful(effect) && isSteered(effect) ? { ...effect, definiteOnly: false } : effect,
  );
}

/**
 * Turns project code's deletes of computed paths into `unknown` effects. With no known target, there is nothing to save
 * or to ask about.
 */
export function withoutComputedDeletes(effects: readonly Effect[]): Effect[] {
  return effects.map((effect) => {
    if (effect.kind !== 'delete' || !effect.definiteOnly || !isIndefinite(effect)) return effect;
    const { place, span, invocation, definiteOnly } = effect;
    const what = `what ${invocation.program} deletes`;
    return { kind: 'unknown', cause: 'code', what, place, span, invocation, definiteOnly };
  });
}
