import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import type { Recording } from '../../engine/effect-log.ts';
import type { Frame } from '../../engine/frame.ts';
import { noteEmptiedInput, read, write } from '../../files/actions.ts';
import type { WordExpander } from './context.ts';
import { amended, at, Capture, type Context, commandIn, type Output, TERMINAL } from './context.ts';
import { Expander } from './expand.ts';
import type { Redirect, Redirection } from './parse.ts';
import { ends, merge, type Outcome, type State } from './state.ts';

/** A file that is opened for writing, and what goes into it. */
interface Opened {
  readonly shell: Command;
  readonly path: string;
  readonly appends: boolean;
  readonly capture: Capture;
}

type Input = Pick<Frame, 'stdin' | 'stdinFile' | 'upstream'>;

/** Runs `body` with its input and output redirected, and reports the files that this opens. A silent body prints nothing. */
export function redirected(
  redirections: readonly Redirection[],
  state: State,
  context: Context,
  body: (inner: Context) => Outcome[],
  isSilent = false,
): Outcome[] {
  if (redirections.length === 0) return body(context);
  const recording = whileOpen(context);
  const opened: Opened[] = [];
  const outputs = new Map<number, Output>([[1, context.output]]);
  const inputs = new Map<number, Input>();
  const [joinOutput, joinInput] = [joining(context, bothOutputs), joining(context, bothInputs)];
  for (const redirection of redirections) {
    const here = at(context, redirection);
    const expander = Expander.of(state, here);
    const shell = commandIn(state, here);
    const number = descriptorOf(redirection);
    if (redirection.type === 'Redirect' && !redirection.operator.startsWith('<')) {
      outputs.set(number ?? 1, joinOutput(number ?? 1, outputOf(redirection, expander, shell, { outputs, opened })));
    } else {
      inputs.set(number ?? 0, {
        upstream: recording,
        ...joinInput(number ?? 0, inputOf(redirection, expander, shell)),
      });
    }
    if (expander.state !== state || Number.isNaN(number)) shell.unknown('a redirection that sets a variable');
  }
  const output = outputs.get(1) ?? context.output;
  const emptied = opened.find(({ capture, appends }) => capture === output && !appends);
  const stdoutFile = emptied?.shell.absolute(emptied.path) ?? context.shell.frame.stdoutFile;
  const outcomes = body(
    amended(context, {
      shell: context.shell.with({ stdoutFile, ...inputs.get(0) }),
      output,
      pipeline: undefined,
      certain: output !== context.output || context.certain,
    }),
  );
  if (emptied) noteEmptiedInput(emptied.shell, emptied.path, recording);
  for (const file of opened)
    fill(file, output, !isSilent && (file.capture === output || file.capture === outputs.get(2)));
  // If a file cannot be opened, the body does not run.
  return redirections.some(opensFile) ? merge([...outcomes, ...ends(state, 'failed')]) : outcomes;
}

/** What a descriptor leads to after one more redirection. zsh uses all of them, and bash only the last. */
function joining<Stream>(
  { zsh }: Context,
  both: (first: Stream, second: Stream) => Stream,
): (descriptor: number, stream: Stream) => Stream {
  const streams = new Map<number, Stream>();
  return (descriptor, stream) => {
    const earlier = zsh && streams.get(descriptor);
    const joined = earlier ? both(earlier, stream) : stream;
    streams.set(descriptor, joined);
    return joined;
  };
}

function bothInputs(first: Input, second: Input): Input {
  return { stdin: `${first.stdin}${second.stdin}` };
}

function bothOutputs(first: Output, second: Output): Output {
  return {
    write(...given) {
      first.write(...given);
      second.write(...given);
    },
  };
}

/** Only the standard output is known word for word. A file that is not sure to be written to may be left empty. */
function fill({ shell, path, appends, capture }: Opened, output: Output, isWritten: boolean): void {
  const content = capture === output ? capture.text : derivedFrom(capture.text);
  if (!isWritten && !appends && content !== '') write(shell, path, { content: '' });
  write(shell, path, { mode: appends ? 'append' : 'replace', content });
}

/** It is not a number for `{name}>file`, where bash picks one and sets the variable to it. */
function descriptorOf({ descriptor }: Redirection): number | undefined {
  return descriptor && (descriptor.type === 'FileDescriptor' ? descriptor.value : Number.NaN);
}

function opensFile(redirection: Redirection): boolean {
  return (
    redirection.type === 'Redirect' && !redirection.operator.endsWith('&') && redirection.target?.value !== '/dev/null'
  );
}

/** Records what happens while the files are open. The commands of a pipeline all run at the same time. */
function whileOpen({ pipeline, shell }: Context): Recording {
  return pipeline ?? shell.analysis.effects.record();
}

function inputOf(redirection: Redirection, expander: WordExpander, shell: Command): Input {
  if (redirection.type === 'HereDoc') return { stdin: expander.hereDocument(redirection) };
  if (redirection.type === 'HereString')
    return { stdin: `${redirection.target ? expander.text(redirection.target) : ''}\n` };
  const paths = redirection.target ? expander.fields(redirection.target) : [];
  if (redirection.operator === '<&') return { stdin: (paths[0] === '0' ? shell.stdin : undefined) ?? UNKNOWN };
  const contents = paths.map((path) => read(shell, path));
  if (redirection.operator === '<>') for (const path of paths) write(shell, path, { mode: 'edit' });
  return { stdin: contents.join(''), stdinFile: paths.length === 1 ? shell.absolute(paths.join('')) : undefined };
}

function outputOf(
  { operator, target }: Redirect,
  expander: WordExpander,
  shell: Command,
  { outputs, opened }: { readonly outputs: ReadonlyMap<number, Output>; readonly opened: Opened[] },
): Output {
  const paths = target ? expander.fields(target) : [];
  if (operator === '>&' && /^(?:\d+-?|-)$/.test(paths[0] ?? ''))
    return outputs.get(Number.parseInt(paths[0] ?? '', 10)) ?? TERMINAL;
  const capture = new Capture();
  for (const path of paths) opened.push({ shell, path, appends: operator.endsWith('>>'), capture });
  return capture;
}
