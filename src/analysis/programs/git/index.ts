import { isLiteral, mayBeFlag, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { withoutQuotes } from '../words.ts';
import { CONFIG, noteOverride } from './config.ts';
import { DISCARDS } from './discards.ts';
import { EXAMPLES } from './examples.ts';
import { Git, indexed, type Setup } from './git.ts';
import { HISTORY, rewritesHistory } from './history.ts';
import { PATCHES } from './patches.ts';
import { PUSH } from './push.ts';
import { READS } from './reads.ts';
import { REFS } from './refs.ts';
import { REMOTES } from './remotes.ts';
import { WORK } from './work.ts';

const SUBCOMMANDS = indexed({
  ...READS,
  ...CONFIG,
  ...REMOTES,
  ...PUSH,
  ...WORK,
  ...DISCARDS,
  ...REFS,
  ...HISTORY,
  ...PATCHES,
});

const GLOBAL_FLAGS = {
  switch: `-p --paginate -P --no-pager --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --literal-pathspecs
    --glob-pathspecs --noglob-pathspecs -v --version -h --help --html-path --man-path --info-path --exec-path`,
  text: '-c --git-dir --work-tree',
  folder: '-C',
  unknown: '--config-env --namespace --attr-source',
};
const REDIRECTING = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_INDEX_FILE'];
/**
 * Settings with which a repository runs a program of its choice on even the most harmless command. A clone never has
 * them, but an unpacked archive may.
 */
const AUTORUN_SETTINGS = ['core.fsmonitor', 'core.hooksPath', 'diff.external'];

function git(caller: Command): string | undefined {
  const { options, command: moved } = readOptions(caller, GLOBAL_FLAGS, { stopAtOperand: true });
  const overrides = new Map(options.values('-c').map((setting) => noteOverride(moved, setting)));
  const helpers = options.value('--exec-path');
  if (helpers) moved.emit({ kind: 'run', code: 'injected', what: `git --exec-path=${helpers}` });
  const [name, ...args] = options.operands;
  if (name === undefined) return UNKNOWN;
  const store = options.value('--git-dir');
  const tree = options.value('--work-tree') ?? moved.frame.env.get('GIT_WORK_TREE');
  const command = tree === undefined ? moved : moved.in(tree);
  const isUsual = store === undefined ? tree === undefined : moved.in(store).cwd === command.in('.git').cwd;
  const redirected =
    !isUsual || overrides.has('core.worktree') || REDIRECTING.some((variable) => command.frame.env.has(variable));
  // Another git folder has its own settings, which can run anything.
  if (store !== undefined && !isUsual) command.unknown(`the repository ${store}`);
  return dispatch(command, { name, overrides, redirected }, args);
}

function dispatch(command: Command, setup: Setup, args: readonly string[]): string | undefined {
  const git = new Git(command, setup);
  const subcommand = SUBCOMMANDS.get(setup.name);
  if (command.fileSystem.files.provenance(git.root) === 'downloaded' && AUTORUN_SETTINGS.some((key) => git.config(key)))
    command.unknown(`the settings of the downloaded repository ${git.root}`);
  if (subcommand)
    return args.length === 1 && /^(?:-h|--help)$/.test(args[0] ?? '') ? UNKNOWN : (subcommand(git, args) ?? undefined);
  const alias = isLiteral(setup.name) ? git.config(`alias.${setup.name}`) : undefined;
  if (alias !== undefined) return expand(git, alias, args);
  if (mayBeFlag(setup.name) || setup.name.includes(WORDS))
    command.emit({ kind: 'run', code: 'hidden', what: `git ${setup.name}` });
  git.unknown(args.slice(0, 1).join(''));
  noteOpaqueArguments(command, args);
  return undefined;
}

/** Git hands an alias that starts with `!` to a shell at the top of the work tree, and splits any other into arguments. */
function expand(git: Git, alias: string, args: readonly string[]): string {
  const { command } = git;
  const inherited = command.args.slice(0, command.args.length - args.length - 1);
  if (alias.startsWith('!')) {
    if (inherited.some((word) => /^(?:-c|--git-dir|--work-tree)/.test(word)))
      git.unknown('with settings that its commands inherit');
    return command.in(git.root).shell(`${alias.slice(1)}${args.length > 0 ? ' "$@"' : ''}`, ['git', ...args]);
  }
  const words = (alias.match(/(?:"[^"]*"|'[^']*'|\\.|\S)+/gs) ?? []).map(withoutQuotes);
  return command.with({ cwd: command.frame.invocation.cwd }).run(['git', ...inherited, ...words, ...args]);
}

/** A subcommand that is started as its own `git-NAME` program. Anyone may have installed a program by that name. */
function dashedSubcommand(command: Command): string {
  command.unknown(`the program ${command.program}`, 'program');
  return command.run(['git', command.program.replaceAll('_', '-').slice('git-'.length), ...command.args]);
}

/** BFG takes the repository as its last argument. */
function bfg(command: Command): void {
  const last = command.args.at(-1) ?? '--help';
  command.unknown(`the program ${command.program}`, 'program');
  if (/^--(?:help|version)$/.test(last)) return;
  const inside = command.fileSystem.files.isDirectory(command.absolute(`${last}/.git`)) ? command.in(last) : command;
  rewritesHistory(new Git(inside, { name: 'filter-branch', overrides: new Map(), redirected: false }));
}

const DASHED = [...indexed({ ...PUSH, ...DISCARDS, ...REFS, ...HISTORY }).keys(), 'stash', 'worktree', 'submodule'];

export const GIT: readonly Program[] = [
  { names: ['git'], handler: git, examples: EXAMPLES },
  {
    names: [...DASHED.map((name) => `git-${name}`), 'git_filter_repo'],
    handler: dashedSubcommand,
    examples: {
      pass: ['git-filter-repo --analyze', 'git-branch'],
      ask: [
        'git-filter-repo --path src --force',
        'uvx git-filter-repo --path src',
        'pipx run git-filter-repo --path src',
        'python3 -m git_filter_repo --path src',
        'python3 tools/git-filter-repo --path src',
        '/usr/lib/git-core/git-reset --hard',
        'git-push --force',
      ],
    },
  },
  {
    names: ['bfg', 'bfg-repo-cleaner'],
    handler: bfg,
    examples: {
      pass: ['bfg --version'],
      ask: ['bfg --delete-files big.bin', 'java -Xmx1g -jar ~/bin/bfg-1.14.0.jar --strip-blobs-bigger-than 10M .'],
    },
  },
];
