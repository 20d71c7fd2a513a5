import { derivedFrom, isLiteral, SECRET, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { noteSetting } from '../../shells/environment.ts';
import { flatten, noteQuoted, setVariable, textsOf, variableOf } from '../access.ts';
import { type Behaviour, type Call, INTRINSIC } from '../language.ts';
import { api, combinations, DATA, type Item, NULL, texts, union, type Value } from '../values.ts';
import { WRITER, writeTo } from './files.ts';

/** Behaviours that start programs, run code or use the environment. */

/** The command lines that a string or a list may be. What is not known of a list may be any further words. */
export function commandLines(call: Call, value: Value): string[][] {
  const { run } = call;
  return value.flatMap((item) => {
    if (item.kind !== 'list') return textsOf(run, [item]).map((text) => [text]);
    const known = [...item.fields.values()].map((cell) => textsOf(run, run.heap.read(cell)));
    const rest = run.heap.read(item.rest);
    if (rest.length === 0) return combinations(known);
    run.unknown(`a list of arguments for ${call.name} that is put together while it runs`);
    return combinations([...known, [WORDS + flatten(run, rest)]]);
  });
}

/** These throw an error that holds the command line if the program fails. */
const QUOTES_COMMAND = /^subprocess\.check_|^child_process\.exec/;

interface Launch {
  readonly lines: readonly (readonly string[])[];
  /** The words are joined and given to a shell. */
  readonly shell: boolean;
  /** The output is returned to the code, and not printed. */
  readonly captures: boolean;
}

/** Starts programs, and returns their output. */
export function launch(call: Call, { lines, shell, captures }: Launch): Value {
  const { run } = call;
  if (lines.length === 0) run.unknown(`the command of ${call.name}`);
  if (
    call.option('executable', 'preexec_fn', 'argv0', 'execPath', 'execArgv', 'stdin') ||
    call.option('shell')?.some(isText)
  )
    run.unknown(`the settings of ${call.name}`);
  if (QUOTES_COMMAND.test(call.name) || call.mayBe('check', 'timeout')) noteQuoted(run, lines.flat());
  const folders = textsOf(run, call.option('cwd') ?? texts('.'));
  const inputs = call.option('input');
  const stdin = inputs ? call.outgoing(soleText(call, inputs)) : run.command.stdin;
  const settings = [...run.environment, ...environmentOption(call)];
  const outputs = lines.flatMap((line) => {
    const start = (command: Command, folder: string): string => {
      for (const [name, value] of settings.slice(run.environment.size)) noteSetting(command, name, value);
      const child = command.in(folder).with({ stdin, env: command.frame.env.withAll(settings) });
      const words = line.map((word) => call.outgoing(word));
      return shell ? child.shell(words.join(' ')) : child.run(words);
    };
    return call.perform([folders], start, JSON.stringify([line, shell, stdin, settings, run.writes]));
  });
  const output = derivedFrom(...outputs);
  const files = (call.option('stdout', 'stderr') ?? []).filter((item) => item.kind === 'api' && item.name === WRITER);
  for (const file of files) writeTo(call, [(file.kind === 'api' && file.subject) || UNKNOWN], output, { mode: 'edit' });
  if (!captures) run.printed.add(output);
  return call.callBack(texts(output));
}

function isText({ kind }: Item): boolean {
  return kind === 'text';
}

function soleText(call: Call, value: Value): string {
  const [only = UNKNOWN, ...others] = textsOf(call.run, value);
  return others.length === 0 ? only : derivedFrom(only, ...others);
}

function environmentOption(call: Call): [string, string][] {
  const { run } = call;
  return (call.option('env') ?? []).flatMap((item) => {
    if (item.kind === 'api' && item.name === INTRINSIC.environment) return [];
    // In a copy of the process's own environment, the unnamed entries are represented by just the `SECRET` hole.
    const isKnown = item.kind === 'record' && textsOf(run, run.heap.read(item.rest)).every((text) => text === SECRET);
    if (!isKnown) run.unknown(`the environment given to ${call.name}`);
    const fields = item.kind === 'record' ? [...item.fields] : [];
    return fields.map(([name, cell]): [string, string] => [name, soleText(call, run.heap.read(cell))]);
  });
}

/** Gives its first argument to a shell. */
export function shell({ captures }: Pick<Launch, 'captures'>): Behaviour {
  return (call) => {
    const lines = call.texts(0, 'cmd', 'command').map((text) => [text]);
    return launch(call, { lines, shell: true, captures: captures && !call.option('stdio') });
  };
}

/** Runs a string as code. It can reach the variables around it, so even a known one is not fully followed. */
export const evaluateCode: Behaviour = (call) => {
  const { run, site } = call;
  for (const source of call.texts(Math.max(0, call.name === 'Function' ? call.args.positional.length - 1 : 0))) {
    if (isLiteral(source)) run.evaluateText(source, site);
    else runsHidden(call, source);
  }
  return run.unknown(call.name);
};

/** Loads data in a form that can hold code. */
export const deserialise: Behaviour = (call) => {
  const data = call.derived();
  if (data !== UNKNOWN) runsHidden(call, data);
  return call.run.unknown(call.name);
};

export function runsHidden(call: Call, source: string): void {
  const text = call.outgoing(derivedFrom(source));
  call.perform([], (command) => reportUnseenCode(command, text, `the code given to ${call.name}`), text);
}

export const signal: Behaviour = (call) => {
  call.perform([call.texts(0)], (command, id) => void command.run(['kill', id]));
  return DATA;
};

export const environment = (): Value => api(INTRINSIC.environment);

export const getVariable: Behaviour = (call) =>
  union(...call.texts(0, 'key').map((name) => variableOf(call.run, name)), call.argument(1, 'default') ?? []);

export const putVariable: Behaviour = (call) => {
  for (const name of call.texts(0)) setVariable(call.run, name, call.argument(1) ?? NULL);
  return getVariable(call);
};

export const copyEnvironment: Behaviour = (call) => [
  call.run.heap.collection(call.site, 'record', new Map(), texts(SECRET)),
];
