import type { Effect, Invocation } from '../../../core/effect.ts';
import type { Analysis } from '../../engine/analysis.ts';
import type { Command } from '../../engine/command.ts';
import type { Recording } from '../../engine/effect-log.ts';
import type { Command as CommandNode, Redirection, Runnable } from './parse.ts';
import type { State } from './state.ts';

/** `2>/dev/null` or `2>&1`. */
function movesOnlyErrors(redirection: Redirection): boolean {
  if (redirection.type !== 'Redirect' || redirection.descriptor?.type !== 'FileDescriptor') return false;
  const { descriptor, operator, target } = redirection;
  return descriptor.value === 2 && ['>/dev/null', '>&1'].includes(`${operator}${target?.text}`);
}

/** The program that a command is, if it is no more: a function, a wrapper or a substitution could send text elsewhere. */
function plainProgram(node: Runnable, caused: readonly Effect[], { functions }: State): Invocation | undefined {
  const name = node.type === 'Command' ? node.name?.value : undefined;
  const own = caused.find(({ invocation }) => invocation.program === name)?.invocation;
  // What its redirections open belongs to the shell.
  const isAlone = caused.every(({ invocation }) => invocation === own || invocation === own?.parent);
  return name !== undefined && !functions.has(name) && isAlone ? own : undefined;
}

function isInputFile(redirection: Redirection): boolean {
  return redirection.type === 'Redirect' && redirection.operator === '<' && !redirection.descriptor;
}

/** Notes a pipeline in `Analysis.pipes`. Call the result after each of its commands. */
export function pipeTracker({ effects, pipes }: Analysis, state: State): (node: Runnable) => void {
  let recording = effects.record();
  let previous: Invocation | undefined;
  return (node) => {
    const plain = plainProgram(node, recording.effects(), state);
    recording = effects.record();
    if (previous && plain) pipes.set(previous, plain);
    const printsToPipe =
      node.type === 'Command' && node.redirects.every((each) => isInputFile(each) || movesOnlyErrors(each));
    previous = printsToPipe ? plain : undefined;
  };
}

/** Notes `PROGRAM < FILE` in `Analysis.pipes`, given its effects. Several inputs do not count, since zsh joins them. */
export function noteInputFile(
  node: CommandNode,
  recording: Recording,
  state: State,
  { analysis, stdin }: Command,
): void {
  if (stdin !== undefined || !node.redirects.some(isInputFile)) return;
  const caused = recording.effects();
  const plain = plainProgram(node, caused, state);
  const inputs = node.redirects.filter((each) => each.type !== 'Redirect' || each.operator.startsWith('<'));
  const [read, ...others] = caused.filter(({ kind, invocation }) => kind === 'read' && invocation !== plain);
  if (plain && read && inputs.length === 1 && others.length === 0) analysis.pipes.set(read, plain);
}
