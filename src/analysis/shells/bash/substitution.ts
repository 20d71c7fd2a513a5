import { posix } from 'node:path';
import type { Effect } from '../../../core/effect.ts';
import { derivedFrom, isLiteral, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { PIPE } from '../../files/actions.ts';
import { showsEnvFile } from '../../files/env-reads.ts';
import defer * as dotenv from '../../programs/dotenv/reads.ts';
import { amended, Capture, type Context } from './context.ts';
import { lookUp } from './parameters.ts';
import type { CommandExpansionPart, ParsedScript, ProcessSubstitutionPart } from './parse.ts';
import type { State } from './state.ts';

const NAME_WITHOUT_DEFAULT = /(?<=\$)\w+|(?<=\$\{)\w+\b(?!:?[-=+])/g;

/** What the commands of a substitution print. */
function captureScript(script: ParsedScript | undefined, state: State, context: Context): string {
  const shell = context.shell.deeper();
  if (!script) shell?.unknown('a substitution that does not parse', 'syntax');
  if (!script || !shell) return UNKNOWN;
  const output = new Capture();
  const locate = script.source === undefined ? context.locate : undefined;
  // Backticks with escapes are parsed from a copy, which zsh's reading of the text around them has not reached.
  const read = script.source === undefined ? undefined : context.zsh?.parse(script.source, context).script;
  context.interpreter.subshell(
    read ?? script,
    state,
    amended(context, {
      shell,
      output,
      certain: true,
      locate,
      tested: true,
      assigning: false,
    }),
  );
  return output.text;
}

/** The value of `$(...)`. */
export function substitute(
  part: Pick<CommandExpansionPart, 'script' | 'text'>,
  state: State,
  context: Context,
): string {
  const { analysis } = context.shell;
  const recording = analysis.effects.record();
  if (/^\$\{/.test(part.text)) context.shell.unknown('a substitution that runs in the current shell');
  const text = captureScript(part.script, state, context).replace(/(?<!\n)\n+$/, '');
  const caused = recording.effects();
  if (mayPrintNothing(part.text, text, caused, state, context)) {
    if (analysis.reading.substitutionsFail) return '';
    analysis.alternatives.hasFallibleSubstitution = true;
  }
  const onlyReads =
    caused.every(({ kind }) => kind === 'read' || kind === 'inert') &&
    !/>/.test(part.text.replaceAll('2>/dev/null', ''));
  if (!onlyReads || !context.assigning) return text;
  // `KEY=$(grep KEY .env | cut -d= -f2)` shows no more than `source .env` does: the value is a secret from here on.
  let loadsSecrets = false;
  for (const effect of caused.filter(showsEnvFile)) {
    loadsSecrets ||= !dotenv.showsNoSecret(analysis, effect);
    analysis.effects.replace(effect, { ...effect, access: 'use' });
  }
  return loadsSecrets ? SECRET : text;
}

/**
 * Whether a substitution is taken to print something, and may not: nobody knows if a program that prints a number or a
 * name succeeds, a file that it needs may be missing, and under `set -u` so may a variable.
 */
function mayPrintNothing(
  source: string,
  text: string,
  caused: readonly Effect[],
  state: State,
  { shell }: Context,
): boolean {
  // In typed code a value that is not known counts for more than an empty one. In project code it does not count.
  if (text === '' || !isResolved(text)) return text !== '' && shell.frame.definiteOnly;
  return (
    !isLiteral(text) ||
    (shell.fileSystem.inspectable && caused.some((effect) => lacksFile(effect, shell))) ||
    (source.match(NAME_WITHOUT_DEFAULT) ?? []).some((name) => !lookUp(name, state, shell).every(isResolved))
  );
}

/** Whether what is read, or the folder that is written in, is missing. A folder that the call has made counts as there. */
function lacksFile(effect: Effect, { analysis, fileSystem: { files } }: Command): boolean {
  if (effect.kind !== 'read' && effect.kind !== 'write') return false;
  const path = effect.kind === 'read' ? effect.target.real : posix.dirname(effect.target.real);
  if (files.machine.entry(path)) return false;
  return !analysis.effects.soFar.some(
    (each) => each.kind === 'write' && each.mode === 'create' && each.target.real === path,
  );
}

/** The path that `<(...)` or `>(...)` stands for. */
export function substituteProcess(part: ProcessSubstitutionPart, state: State, context: Context): string {
  const { analysis, fileSystem } = context.shell;
  const path = `${PIPE}${analysis.uniqueNumber()}`;
  if (part.operator === '<') {
    fileSystem.files.put(fileSystem.files.realPath(path), {
      kind: 'file',
      contents: [captureScript(part.script, state, context)],
    });
    return path;
  }
  const reader = amended(context, { shell: context.shell.with({ stdin: derivedFrom(context.shell.stdin) }) });
  context.output.write(captureScript(part.script, state, reader), context.shell, false);
  return path;
}
