import { posix } from 'node:path';
import { matchesText } from '../../core/paths/glob.ts';
import { FETCHED, isLiteral, UNKNOWN } from '../../core/text/holes.ts';
import { quoted } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { contentsOf } from '../files/actions.ts';
import { parseToml } from '../formats/toml.ts';
import { at, entriesOf, textAt, textsOf } from '../packages/data.ts';
import { withAncestors } from '../packages/files.ts';
import { environmentValue } from '../shells/environment.ts';
import { fileIn, followTaskFile, listOf, parsed } from './files.ts';
import {
  givenArguments,
  runScriptStep,
  runStep,
  runStepWith,
  runWithArguments,
  shebangOf,
  withSettings,
  withVariables,
} from './steps.ts';
import { followTask, runUnseenTask } from './unseen.ts';

const CONFIGS = [
  'mise.local.toml',
  '.mise.local.toml',
  'mise.toml',
  '.mise.toml',
  'mise/config.toml',
  '.mise/config.toml',
  '.config/mise.toml',
  '.config/mise/config.toml',
];
const TASK_FOLDERS = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];

interface Task {
  readonly name: string;
  readonly table: unknown;
  /** The command that read it, in the project's root. */
  readonly file: Command;
  readonly variables: unknown;
}

/** The tasks that mise finds from a folder: those in its configuration, and executable files. */
class Project {
  private readonly tasks: Task[] = [];
  private readonly folders: { readonly root: string; readonly path: string }[] = [];
  private readonly settings: (readonly [string, string])[] = [];
  private readonly followed = new Set<string>();
  private readonly command: Command;

  constructor(command: Command) {
    this.command = command;
    for (const root of withAncestors(command.cwd).reverse()) {
      this.folders.push(...TASK_FOLDERS.map((folder) => ({ root, path: posix.join(root, folder) })));
      for (const path of CONFIGS.flatMap((name) => fileIn(command, [name], root) ?? []))
        followTaskFile(command, path, (text, file) => this.read(parsed(file, text, parseToml), file.in(root)));
    }
  }

  private read(config: unknown, file: Command): void {
    const variables = at(config, 'vars');
    const add = (tasks: unknown, from: Command): void => {
      const dir = textAt(config, 'task_config', 'dir');
      for (const [name, value] of entriesOf(tasks)) {
        const table = {
          dir,
          ...(typeof value === 'string' || Array.isArray(value) ? { run: value } : (value as object)),
        };
        this.tasks.push({ name, table, file: from, variables });
      }
    };
    add(at(config, 'tasks'), file);
    for (const path of textsOf(at(config, 'task_config', 'includes'))) {
      if (path.endsWith('.toml'))
        followTaskFile(file, path, (text, inner) => add(parsed(inner, text, parseToml), inner));
      else this.folders.push({ root: file.cwd, path: file.in(path).cwd });
    }
    const settings = this.settingsOf(at(config, 'env'), { file, variables }, []);
    withSettings(file, settings);
    this.settings.push(...settings);
    for (const path of listOf(at(config, 'env', '_', 'source'))) runStep(file, `. ${quoted(String(path))}`);
  }

  run(name: string, args: readonly string[]): void {
    const key = [name, ...args].join('\0');
    if (this.followed.has(key)) return;
    this.followed.add(key);
    const fits = (each: unknown): boolean => !isLiteral(name) || matchesText(name, String(each));
    const tasks = this.tasks.filter((task) => [task.name, ...listOf(at(task.table, 'alias'))].some(fits));
    const files = this.folders.flatMap(({ root, path }) => this.filesIn(path, fits).map((file) => ({ root, file })));
    for (const task of tasks) this.follow(task, args);
    for (const { root, file } of files) this.followFile(root, file, args);
    if (tasks.length + files.length > 0) return;
    // A task may also come from the user's own configuration, or from another profile's.
    if (this.command.fileSystem.inspectable) this.command.unknown(`the task ${name}`, 'code');
    else runUnseenTask(this.command, name, args);
  }

  private filesIn(folder: string, fits: (name: string) => boolean): string[] {
    const { files } = this.command.fileSystem;
    const stored = files.isDirectory(folder) ? (files.walk(folder) ?? []) : [];
    const paths = [
      ...stored.flatMap(({ kind, path }) => (kind === 'directory' ? [] : path)),
      ...files.writesBelow(folder).flatMap(([path, { kind }]) => (kind === 'directory' ? [] : path)),
    ];
    return [...new Set(paths)].filter((path) => {
      const name = posix
        .relative(folder, path)
        .replace(/\/_default$/, '')
        .replaceAll('/', ':');
      return fits(name) || fits(name.replace(/\.\w+$/, ''));
    });
  }

  private followFile(root: string, path: string, args: readonly string[]): void {
    const file = this.command.in(root);
    for (const text of contentsOf(file, path)) {
      const header = [...text.matchAll(/^(?:#|\/\/) ?\[?MISE\]? +(.*)$/gim)].map(([, line]) => line).join('\n');
      const table = { ...(parsed(file, header, parseToml) as object | undefined), file: path };
      this.follow({ name: path, table, file, variables: undefined }, args);
    }
  }

  private follow(task: Task, args: readonly string[]): void {
    const { table } = task;
    const fill = (text: string): string => this.fill(text, task, args);
    const start = (step: unknown): void => {
      const line = Array.isArray(step) ? step.join(' ') : (textAt(step, 'task') ?? String(step));
      const [name = '', ...rest] = fill(line)
        .split(/\s+/)
        .filter((word) => !/^\w+=/.test(word));
      this.run(name, [...rest, ...textsOf(at(step, 'args'))]);
    };
    for (const key of ['depends', 'depends_post']) listOf(at(table, key)).forEach(start);
    const placed = givenArguments(task.file, this.command, args).in(fill(textAt(table, 'dir') ?? '.'));
    const roots = ['MISE_PROJECT_ROOT', 'MISE_CONFIG_ROOT'].map((name) => [name, task.file.cwd] as const);
    const inner = withSettings(
      withVariables(placed, [...this.settings, ...roots]),
      this.settingsOf(at(table, 'env'), task, args),
    );
    inner.runsProjectCode(`the task ${task.name}`);
    const [path, shell] = [textAt(table, 'file'), textAt(table, 'shell')];
    if (path !== undefined) inner.run([path.includes('://') ? FETCHED : task.file.in(fill(path)).cwd, ...args]);
    const steps = listOf(at(table, 'run'));
    for (const [index, step] of steps.entries()) {
      if (typeof step !== 'string') listOf(at(step, 'tasks') ?? step).forEach(start);
      else if (/^\s*#!/.test(step)) runScriptStep(inner, shebangOf(step) ?? [], fill(step), args);
      else if (shell !== undefined) runStepWith(inner, shell.split(/\s+/), fill(step), args);
      else runWithArguments(inner, fill(step), index === steps.length - 1 ? args : []);
    }
  }

  private settingsOf(
    table: unknown,
    task: Pick<Task, 'file' | 'variables'>,
    args: readonly string[],
  ): [string, string][] {
    return entriesOf(table)
      .filter(([name]) => name !== '_')
      .map(([name, value]) => [name, typeof value === 'object' ? UNKNOWN : this.fill(String(value), task, args)]);
  }

  /** Fills in a template, following any command that it runs. */
  private fill(text: string, { file, variables }: Pick<Task, 'file' | 'variables'>, args: readonly string[]): string {
    return text.replace(
      /\{\{((?:(?!\{\{).)*?)\}\}|\{%((?:(?!\{%).)*?)%\}/gs,
      (_, value?: string, statement?: string) => {
        const inner = (value ?? statement ?? '').trim();
        const [, line] = /\bexec\s*\(\s*command\s*=\s*(?:(?=["'`]).(.*?)["'`]\s*[,)])?/s.exec(inner) ?? [];
        if (/\bexec\s*\(/.test(inner)) runStep(file, line ?? UNKNOWN);
        const [, table, name = ''] = /^(env|vars)\.(\w+)$/.exec(inner) ?? [];
        if (table === 'env') return environmentValue(withVariables(file, this.settings), name);
        if (table === 'vars') return textAt(variables, name)?.replace(/\{\{.*/s, UNKNOWN) ?? UNKNOWN;
        if (/^arg\(/.test(inner) && args.length === 1) return quoted(args.join(''));
        return inner === 'config_root' ? file.cwd : inner === 'cwd' ? this.command.cwd : UNKNOWN;
      },
    );
  }
}

/** Follows `mise run`, in which `:::` separates tasks with their arguments. */
export function runMise(command: Command, words: readonly string[]): void {
  const project = new Project(command);
  for (const group of words.join('\0').split('\0:::\0')) {
    const [name, ...args] = group.split('\0').filter((word) => word !== '--');
    followTask(command, name || 'default', () => project.run(name || 'default', args));
  }
}
