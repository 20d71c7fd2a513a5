import { posix } from 'node:path';
import { UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { parseYaml } from '../formats/yaml.ts';
import { at, entriesOf, textAt } from '../packages/data.ts';
import { environmentValue } from '../shells/environment.ts';
import { fileIn, followTaskFile, listOf, parsed } from './files.ts';
import { givenArguments, runStep, withSettings } from './steps.ts';
import { followTask } from './unseen.ts';

/** The `Taskfile.yml` of Task. */

export const TASKFILES = ['Taskfile', 'taskfile', 'Taskfile.dist', 'taskfile.dist'].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);

type Values = ReadonlyMap<string, string>;

interface Source {
  readonly caller: Command;
  readonly file: Command;
  readonly config: unknown;
  /** By name and by alias. */
  readonly tasks: ReadonlyMap<unknown, unknown>;
  /** Set on the command line, or by the task that calls. */
  readonly given: Values;
  readonly followed: Set<string>;
}

function fill(task: Command, text: string, values: Values): string {
  return text.replace(/\{\{((?:(?!\{\{).)*?)\}\}/gs, (_, inner: string) => {
    const name = /^\s*\.(\w+)\s*$/.exec(inner)?.[1];
    return name === undefined ? UNKNOWN : (values.get(name) ?? environmentValue(task, name));
  });
}

/** Adds a table of variables, of which some are the output of a command. */
function define(task: Command, table: unknown, outer: Values): Map<string, string> {
  const values = new Map(outer);
  for (const [name, value] of entriesOf(table)) {
    const line = textAt(value, 'sh');
    if (line !== undefined) values.set(name, runStep(task, fill(task, line, values)).trim());
    else values.set(name, typeof value === 'object' ? UNKNOWN : fill(task, String(value), values));
    task.analysis.budget.step(values.get(name));
  }
  return values;
}

function follow(source: Source, name: string): void {
  const { config, given, followed } = source;
  const key = JSON.stringify([name, ...given]);
  const file = source.file.deeper();
  if (followed.has(key) || !file) return;
  followed.add(key);
  const found = source.tasks.get(name);
  if (found === undefined) {
    followIncluded(source, name);
    return;
  }
  const table = typeof found === 'string' || Array.isArray(found) ? { cmds: found } : found;
  const roots = ['ROOT_DIR', 'TASKFILE_DIR'].map((each) => [each, file.cwd] as const);
  const shared = new Map([...define(file, at(config, 'vars'), new Map([...roots, ...given])), ...given]);
  const values = define(file, at(table, 'vars'), shared);
  const settings = [config, table].flatMap((holder) => {
    const all = define(file, at(holder, 'env'), values);
    return entriesOf(at(holder, 'env')).map(([each]) => [each, all.get(each) ?? UNKNOWN] as const);
  });
  const task = withSettings(file.in(fill(file, textAt(table, 'dir') ?? '.', values)), settings);
  const needs = listOf(at(table, 'deps')).map((each) => (typeof each === 'string' ? { task: each } : each));
  const steps = ['if', 'preconditions', 'status', 'cmd', 'cmds'].flatMap((each) => listOf(at(table, each)));
  for (const step of [...needs, ...steps].map((each) => at(each, 'defer') ?? each)) {
    const callee = textAt(step, 'task');
    for (const line of [step, at(step, 'if'), at(step, 'cmd'), at(step, 'sh')])
      if (typeof line === 'string') runStep(task, fill(task, line, values));
    if (callee === undefined) continue;
    const passed = [...define(task, at(step, 'vars'), values)].filter(
      ([each]) => given.has(each) || at(step, 'vars', each) !== undefined,
    );
    follow({ ...source, file, given: new Map(passed) }, fill(task, callee, values));
  }
}

function followIncluded({ caller, file, config, given }: Source, name: string): void {
  const [space = '', ...rest] = name.split(':');
  const entry = at(config, 'includes', space);
  const typed = typeof entry === 'string' ? entry : textAt(entry, 'taskfile');
  const path = typed && fileIn(file, [typed, ...TASKFILES.map((each) => `${typed}/${each}`)]);
  if (!path) {
    caller.unknown(`the task ${name}`, 'code');
    return;
  }
  const values = define(file, at(entry, 'vars'), given);
  open(caller, file.in(textAt(entry, 'dir') ?? '.'), path, [rest.join(':') || 'default'], values);
}

/** Of two tasks that answer to one name, the first counts. */
function tasksOf(config: unknown): Map<unknown, unknown> {
  const named = entriesOf(at(config, 'tasks')).flatMap(([title, task]) =>
    [title, ...listOf(at(task, 'aliases'))].map((name) => [name, task] as const),
  );
  return new Map(named.reverse());
}

function open(caller: Command, place: Command, path: string, names: readonly string[], given: Values): void {
  followTaskFile(place, path, (text, read) => {
    const file = givenArguments(read, caller, [...given.values()].filter(Boolean));
    const config = parsed(file, text, (yaml) => parseYaml(yaml, { merge: true }));
    const source = { caller, file, config, tasks: tasksOf(config), given, followed: new Set<string>() };
    file.runsProjectCode();
    for (const name of names) followTask(caller, name, () => follow(source, name));
  });
}

export function runTaskfile(command: Command, path: string, names: readonly string[], given: Values): void {
  const absolute = command.in(path).cwd;
  open(command, command.in(posix.dirname(absolute)), absolute, names.length > 0 ? names : ['default'], given);
}
