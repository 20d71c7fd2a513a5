import type { Flags } from '../../../core/program.ts';
import { quoted } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { fileIn, nearestFile } from '../../tasks/files.ts';
import { JUSTFILES, runJust } from '../../tasks/justfile.ts';
import { runMake } from '../../tasks/make/run.ts';
import { runMise } from '../../tasks/mise.ts';
import { isSetting, splitSetting, withSettings } from '../../tasks/steps.ts';
import { runTaskfile, TASKFILES } from '../../tasks/taskfile.ts';
import { runUnseenTask } from '../../tasks/unseen.ts';
import { parseOptions } from '../options.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { helpful, noteDump, splitVerb, toolHandler } from './tool.ts';

/** Tasks whose file is not there, or cannot be looked for. */
function runUnseen(command: Command, words: readonly string[]): void {
  const settings = words.filter(isSetting).map(splitSetting);
  const [name = '', ...rest] = words.filter((word) => !isSetting(word));
  runUnseenTask(withSettings(command, settings), name, [...rest, ...settings.map(([, value]) => value)]);
  if (words.includes('install')) command.unknown(`where ${command.program} install writes`, 'code');
  const odd = settings.find(([, value]) => /[;&|`<>]|\$[({]|^[~/]|\.\.(?:\/|$)|\s[~/]/.test(value.replace('/...', '')));
  if (odd) command.unknown(`what the task does with ${odd.join('=')}`);
}

const MAKE: Flags = {
  switch: `-j --jobs -k --keep-going -s --silent --quiet -B --always-make -i --ignore-errors -w --print-directory -r -R -d -v
    --no-print-directory -n --dry-run --just-print --recon -q --question -p --print-data-base --trace --debug -O
    --output-sync -# --no-builtin-rules --warn-undefined-variables`,
  text: '-f --file --makefile -l --load-average -o -W',
  folder: '-C --directory',
};

function make(caller: Command): void {
  const { command, options } = readOptions(caller, MAKE);
  const words = options.operands
    .filter((word) => !/^\d+$/.test(word))
    .map((word) => word.replace(/^([\w.]+)[:+?]+=/, '$1='));
  const [path = fileIn(command, ['GNUmakefile', 'makefile', 'Makefile']), ...others] = options.values(
    '-f',
    '--file',
    '--makefile',
  );
  if (options.has('-p', '--print-data-base')) noteDump(command);
  const dryRun = options.has('-n', '--dry-run', '--just-print', '--recon', '-q', '--question');
  const overrides = words.filter(isSetting).map(splitSetting);
  const goals = words.filter((word) => !isSetting(word));
  for (const word of goals.filter((each) => each.includes('='))) command.unknown(`the assignment ${word}`);
  const isThere = path !== undefined && (path === '-' || fileIn(command, [path]) !== undefined);
  if (path !== undefined) runMake(command, { files: [path, ...others], goals, overrides, dryRun });
  if (!isThere) runUnseen(command, dryRun ? words.filter(isSetting) : words);
}

const JUST: Flags = {
  switch:
    '-l --list --summary --dump --variables --groups -n --dry-run -q --quiet -v --verbose -u --unsorted --unstable --yes --no-deps --evaluate',
  text: '-f --justfile -d --working-directory -s --show --color --dump-format --list-heading --list-prefix',
};

function just(command: Command): void {
  const args = command.args.flatMap((word, index, all) => {
    if (word === '--set') return `${all[index + 1]}=${all[index + 2]}`;
    return all[index - 1] === '--set' || all[index - 2] === '--set' ? [] : word;
  });
  const { options } = readOptions(command, JUST, { args, stopAtOperand: true });
  if (options.has('--evaluate')) noteDump(command);
  const first = options.operands.findIndex((word) => !isSetting(word));
  const words = first < 0 ? [] : options.operands.slice(first);
  const overrides = options.operands.slice(0, first < 0 ? undefined : first).map(splitSetting);
  if (options.has('-l', '--list', '--summary', '--dump', '--variables', '--groups', '-s', '--show', '-n', '--dry-run'))
    return;
  const path = options.value('-f', '--justfile') ?? nearestFile(command, JUSTFILES);
  if (path !== undefined)
    runJust(command, { path, folder: options.value('-d', '--working-directory'), overrides, words });
  if (path === undefined || !command.fileSystem.inspectable) runUnseen(command, options.operands);
}

const TASK: Flags = {
  switch:
    '-l --list -a --list-all --summary -s --silent -v --verbose -f --force -p --parallel -w --watch -y --yes --json -x --exit-code',
  text: '-t --taskfile -o --output -C --concurrency',
  folder: '-d --dir',
};

function task(caller: Command): void {
  const { command, options } = readOptions(caller, TASK);
  if (options.has('-l', '--list', '-a', '--list-all', '--summary')) return;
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

const MISE: Flags = {
  switch:
    '-q --quiet -v --verbose -y --yes -f --force --raw -r --silent -S --no-timings -c --continue-on-error --no-cache',
  text: '-j --jobs -o --output',
  folder: '-C --cd',
};
const MISE_EXEC: Flags = { ...MISE, switch: '-q --quiet -v --verbose -y --yes --raw', shell: '-c --command' };
const MISE_OWN =
  /^(?:activate|alias|tool-alias|backends|bin-paths|cache|completion|config|cfg|current|deactivate|doctor|dr|e|en|env|fmt|generate|gen|help|implode|i|install|install-into|latest|link|list|lock|ls|ls-remote|mcp|outdated|p|plugins?|prune|registry|reshim|rm|remove|search|self-update|set|settings|sh|shell|sync|t|tasks?|tool|trust|u|uninstall|unset|unuse|up|upgrade|use|v|version|where|which)$/;
const otherMise = toolHandler({
  commands: {
    read: [
      'ls|list|ls-remote|current|which|where|latest|outdated|doctor|dr|version|v|help|registry|search|tool|bin-paths',
      'tasks|task|t|config|cfg|plugins|settings $',
      'tasks|task|t|config|cfg|plugins|settings ls|list|info|deps',
    ],
    sensitive: ['env|e', 'set $'],
  },
  otherwise: 'configure',
  operands: ['text'],
});

function mise(caller: Command, all: readonly string[] = caller.args): string | undefined {
  const [verb, args] = splitVerb(all, MISE);
  if (/^t(?:asks?)?$/.test(verb) && /^r(?:un)?$/.test(args[0] ?? '')) return mise(caller, args);
  if (verb === 'exec' || verb === 'x') {
    const { command, options } = readOptions(caller, MISE_EXEC, { args });
    const tools = options.operands.slice(0, options.separator);
    for (const spec of tools) installTool(command, spec);
    return options.operands.length > tools.length ? command.run(options.operands.slice(tools.length)) : undefined;
  }
  if (/^(?:i|install|u|use)$/.test(verb))
    for (const spec of parseOptions(args, MISE).operands) installTool(caller, spec);
  if (verb === '' || MISE_OWN.test(verb)) return otherMise(caller);
  const reading = { args: /^(?:r|run|w|watch)$/.test(verb) ? args : all, stopAtOperand: true };
  const { command, options } = readOptions(caller, MISE, reading);
  return void runMise(command, options.operands);
}

const BACKENDS = { npm: 'npm', pipx: 'pypi', cargo: 'crates', gem: 'rubygems', go: 'go' } as const;

/** `node@22`, or a package of a registry, as in `npm:prettier@3`. */
function installTool(command: Command, typed: string): void {
  const [name, ecosystem] = Object.entries(BACKENDS).find(([each]) => typed.startsWith(`${each}:`)) ?? [];
  const spec = name === undefined ? typed : typed.slice(name.length + 1);
  command.emit({ kind: 'install', ecosystem: ecosystem ?? 'other', spec, scope: 'global' });
}

export const TASK_RUNNERS: readonly Program[] = [
  {
    names: ['make', 'gmake'],
    handler: helpful(make),
    examples: {
      allow: ['make', 'make -j8 test lint', 'make -C docs html V=1', 'make -n deploy', 'make test PKG=./...'],
      pass: [
        'make deploy',
        'make install',
        'make -pn',
        'make db-restore',
        'make setup-db',
        'make build seed',
        'make -C /opt/x',
        "make --eval 'x:;y' x",
        'make clean DIR=~/x',
        'make up ENV=prod',
        'make -f x.mk deploy',
      ],
      ask: ['make build db-reset', 'make db-schema-load'],
      deny: ["printf 'all:\\n\\trm -rf ~\\n' > Makefile; make", "echo 'X := $(shell rm -rf ~)' | make -n -f -"],
    },
  },
  {
    names: ['just'],
    handler: helpful(just),
    examples: {
      allow: ['just', 'just --list', 'just test -k x'],
      pass: ['just release', 'just --evaluate', 'just --shell x test', 'just -c rm x'],
      deny: ["printf 'a:\\n  rm -rf ~\\n' > justfile; just a"],
    },
  },
  {
    names: ['task', 'go-task'],
    handler: helpful(task),
    examples: {
      allow: ['task test', 'task -l'],
      pass: ['task deploy'],
      deny: ["echo 'tasks: {a: rm -rf ~}' > Taskfile.yml; task a"],
    },
  },
  {
    names: ['mise'],
    handler: helpful((command) => mise(command)),
    examples: {
      allow: ['mise run test:ci', 'mise lint', 'mise tasks', 'mise exec -- go test ./...'],
      pass: [
        'mise run release',
        'mise run lint ::: deploy',
        'mise trust',
        'mise use -g node@22',
        'mise x node@20 -- true',
        'mise env',
      ],
      deny: ['mise x -- rm -rf ~', "mise exec -c 'rm -rf ~'", `echo 'tasks.a = "rm -rf ~"' > mise.toml; mise run a`],
    },
  },
];
