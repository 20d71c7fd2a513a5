import { quoted } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { fileIn, nearestFile } from '../../tasks/files.ts';
import { JUSTFILES, runJust } from '../../tasks/justfile.ts';
import { runMake } from '../../tasks/make/run.ts';
import { runMise } from '../../tasks/mise.ts';
import { isSetting, splitSetting, withSettings } from '../../tasks/steps.ts';
import { runTaskfile, TASKFILES } from '../../tasks/taskfile.ts';
import { runUnseenTask } from '../../tasks/unseen.ts';
import type { Line, LineHandlers } from '../program.ts';

/** Tasks whose file is not there, or cannot be looked for. */
function runUnseen(command: Command, words: readonly string[]): void {
  const settings = words.filter(isSetting).map(splitSetting);
  const [name = '', ...rest] = words.filter((word) => !isSetting(word));
  runUnseenTask(withSettings(command, settings), name, [...rest, ...settings.map(([, value]) => value)]);
  if (words.includes('install')) command.unknown(`where ${command.program} install writes`, 'code');
  const odd = settings.find(([, value]) => /[;&|`<>]|\$[({]|^[~/]|\.\.(?:\/|$)|\s[~/]/.test(value.replace('/...', '')));
  if (odd) command.unknown(`what the task does with ${odd.join('=')}`);
}

function make({ command, options }: Line): void {
  const words = options.operands
    .filter((word) => !/^\d+$/.test(word))
    .map((word) => word.replace(/^([\w.]+)[:+?]+=/, '$1='));
  const [path = fileIn(command, ['GNUmakefile', 'makefile', 'Makefile']), ...others] = options.values(
    '-f',
    '--file',
    '--makefile',
  );
  const dryRun = options.has('-n', '--dry-run', '--just-print', '--recon', '-q', '--question');
  const overrides = words.filter(isSetting).map(splitSetting);
  const goals = words.filter((word) => !isSetting(word));
  for (const word of goals.filter((each) => each.includes('='))) command.unknown(`the assignment ${word}`);
  const isThere = path !== undefined && (path === '-' || fileIn(command, [path]) !== undefined);
  if (path !== undefined) runMake(command, { files: [path, ...others], goals, overrides, dryRun });
  if (!isThere) runUnseen(command, dryRun ? words.filter(isSetting) : words);
}

/** `--set NAME VALUE`, as `NAME=VALUE`. */
function setByFlag(args: readonly string[]): string[] {
  return args.flatMap((word, index) => (word === '--set' ? `${args[index + 1]}=${args[index + 2]}` : []));
}

function just({ command, options }: Line): void {
  const given = [
    ...setByFlag(command.args.slice(0, command.args.length - options.operands.length)),
    ...options.operands,
  ];
  const first = given.findIndex((word) => !isSetting(word));
  const words = first < 0 ? [] : given.slice(first);
  const overrides = given.slice(0, first < 0 ? undefined : first).map(splitSetting);
  const path = options.value('-f', '--justfile') ?? nearestFile(command, JUSTFILES);
  if (path !== undefined)
    runJust(command, { path, folder: options.value('-d', '--working-directory'), overrides, words });
  if (path === undefined || !command.fileSystem.inspectable) runUnseen(command, given);
}

function task({ command, options }: Line): void {
  const words = options.operands.slice(0, options.separator);
  const extra = options.operands.slice(words.length).map(quoted).join(' ');
  const given = new Map([['CLI_ARGS', extra], ...words.filter(isSetting).map(splitSetting)]);
  const path = options.value('-t', '--taskfile') ?? nearestFile(command, TASKFILES);
  if (path !== undefined)
    runTaskfile(
      command,
      path,
      words.filter((word) => !isSetting(word)),
      given,
    );
  // Taskwarrior goes by the same name.
  else if (command.fileSystem.inspectable) command.unknown('task without a Taskfile');
  if (!command.fileSystem.inspectable) runUnseen(command, options.operands);
}

const BACKENDS = { npm: 'npm', pipx: 'pypi', cargo: 'crates', gem: 'rubygems', go: 'go' } as const;

/** `node@22`, or a package of a registry, as in `npm:prettier@3`. */
function installTool(command: Command, typed: string): void {
  const [name, ecosystem] = Object.entries(BACKENDS).find(([each]) => typed.startsWith(`${each}:`)) ?? [];
  const spec = name === undefined ? typed : typed.slice(name.length + 1);
  command.emit({ kind: 'install', ecosystem: ecosystem ?? 'other', spec, scope: 'global' });
}

function miseExec({ command, options: { operands, separator } }: Line): string | undefined {
  const tools = operands.slice(0, separator);
  for (const spec of tools) installTool(command, spec);
  return operands.length > tools.length ? command.run(operands.slice(tools.length)) : undefined;
}

function miseInstall({ command, options }: Line): void {
  for (const spec of options.operands) installTool(command, spec);
}

export const TASK_RUNNERS: LineHandlers = {
  make,
  just,
  task,
  'mise-run': ({ command, options }) => void runMise(command, options.operands),
  'mise-exec': miseExec,
  'mise-install': miseInstall,
};
