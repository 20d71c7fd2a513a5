import { posix } from 'node:path';
import { isLiteral, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf } from '../../files/actions.ts';
import { withAncestors } from '../../packages/files.ts';
import { followFile, reportUnseenCode } from '../../scripts/follow.ts';
import { nearestFile } from '../../tasks/files.ts';
import { isUntouched } from './scripts.ts';

/** The commands with which a version or environment manager sets a shell up, as in `eval "$(pyenv init -)"`. */

/**
 * A placeholder for what these commands print. Run as code it does nothing, and inside another command it does not
 * parse. Used as arguments it names a system folder, as the real output does.
 */
const SETUP_CODE = `{ :\n: /usr/local/lib/${TOKEN} ; }\n`;

const SHELL = '(?:ba|z)?sh';
const WORD = '\\w[\\w.@+-]*';

interface Manager {
  /** The arguments, joined by spaces. */
  readonly form: RegExp;
  /** The environment variables that point the manager at other files. */
  readonly settings?: RegExp;
  /** Reports the project files that the manager uses, and returns its output if that is not shell code. */
  readonly more?: (command: Command) => string | undefined;
}

function form(source: string): RegExp {
  return new RegExp(`^(?:${source})$`);
}

/** Reports a version file, such as `.nvmrc`, that holds a path. A path can make any file the interpreter. */
function notePinnedPaths(command: Command): undefined {
  const names = [
    '.tool-versions',
    '.nvmrc',
    ...['python', 'ruby', 'node', 'go', 'java'].map((name) => `.${name}-version`),
  ];
  for (const path of names.flatMap((name) => nearestFile(command, [name]) ?? []))
    if (contentsOf(command, path).some((text) => !isLiteral(text) || /^[^#\n]*(?:\.\.|path:|(?<!\w)\/)/m.test(text)))
      command.unknown(`the version that ${path} names`, 'code');
}

function mayPrintSecrets(command: Command, path: string): void {
  command.emit({ kind: 'secret', action: 'fetch', what: `the variables that ${path} sets` });
}

export function followEnvrc(command: Command): string | undefined {
  const path = nearestFile(command, ['.envrc']);
  if (path !== undefined) followFile(command, path, (source, file) => file.interpret(source, [path]));
  return path;
}

function direnv(command: Command): undefined {
  const path = followEnvrc(command);
  if (path !== undefined && command.args[0] === 'export') mayPrintSecrets(command, path);
}

/** Where mise keeps its settings, below any folder. `mise.NAME.toml` is read if `MISE_ENV` has that name. */
const MISE_FILE =
  /^(?:(?:\.config\/|\.)?mise(?:\/config|\/conf\.d\/[^/]+)?(?:\.[\w-]+)*\.toml|\.rtx(?:\.local)?\.toml|\.tool-versions)$/;
const MISE_FOLDERS = ['', '.config/', ...['mise/', '.mise/', '.config/mise/'].flatMap((top) => [top, `${top}conf.d/`])];

function miseFilesIn({ fileSystem: { files } }: Command, folder: string): string[] {
  const stored = MISE_FOLDERS.flatMap((inner) =>
    (files.machine.children(posix.join(folder, inner)) ?? []).map(({ name }) => posix.join(folder, inner, name)),
  );
  const pending = files.writesBelow(folder).map(([path]) => path);
  return [...new Set([...stored, ...pending])].filter((path) => MISE_FILE.test(posix.relative(folder, path)));
}

/** mise's settings can run commands, load files and extend the `PATH`. */
function mise(command: Command): undefined {
  const { fileSystem } = command;
  notePinnedPaths(command);
  const paths = withAncestors(command.cwd).flatMap((folder) => miseFilesIn(command, folder));
  for (const path of paths) {
    const texts = contentsOf(command, path);
    const setsVariables = texts.some((text) => /\benv\b/.test(text));
    if (setsVariables && command.args[0] !== 'activate') mayPrintSecrets(command, path);
    if (!setsVariables && texts.every((text) => isLiteral(text) && !/\{[{%]|hooks|path|plugins|\\/.test(text)))
      continue;
    const { real, zone } = fileSystem.target(path);
    const isOwn = zone === 'outside' || fileSystem.files.machine.repository(real)?.isPristine(real);
    if (!isOwn || !isUntouched(command, real) || texts.some((text) => /\bsource\b|\bexec\s*\(|hooks/.test(text)))
      reportUnseenCode(command, UNKNOWN, `what ${path} has mise run`);
  }
}

/** An environment in a folder of the project brings scripts of its own. */
function conda(command: Command): undefined {
  const folder = command.args.at(-1) ?? '';
  if (!folder.includes('/')) return;
  command.in(folder).runsProjectCode(`the environment ${folder}`);
  const scripts = `${command.in(folder).cwd}/etc/conda/activate.d`;
  const { files } = command.fileSystem;
  if (files.entry(scripts) || files.writesBelow(scripts).length > 0)
    followFile(command, `${scripts}/*.sh`, (source, file) => file.interpret(source, ['sh']));
}

/** A local opam switch in the project puts its own folder on the `PATH`. */
function opam(command: Command): undefined {
  const { files } = command.fileSystem;
  const local = withAncestors(command.cwd).map((folder) => posix.join(folder, '_opam'));
  if (local.some((folder) => files.entry(folder))) command.runsProjectCode('the local switch of opam');
  if (local.some((folder) => files.writesBelow(folder).length > 0)) reportUnseenCode(command, UNKNOWN, 'a new switch');
}

/**
 * For a command that prints a folder, which matters only inside `$(...)`. The guessed folder gets the same verdict as
 * the real one would.
 */
function printsFolder(folder: (command: Command) => string): Manager['more'] {
  return (command) => (command.frame.depth > 0 ? `${folder(command)}\n` : UNKNOWN);
}

function virtualEnvironment({ fileSystem: { files, home }, cwd }: Command): string {
  const local = posix.join(cwd, '.venv');
  const isLocal = files.entry(local) || files.writesBelow(local).length > 0;
  return isLocal ? local : `${home}/.virtualenvs/${TOKEN}`;
}

const SHIMS: Manager = {
  form: form(`(?:virtualenv-)?init(?: --no-\\S+)* (?:-|--path)(?: --no-\\S+| ${SHELL})*`),
  settings: /^(?:PY|RB|NOD|GO|J|PL)ENV_(?!VERSION$)/,
  more: notePinnedPaths,
};
const CONDA: Manager = {
  form: form(
    `shell\\.(?:${SHELL}|posix) hook|shell hook(?: (?:-s|--shell)[ =]${SHELL})?|(?:shell\\.${SHELL} )?(?:activate(?: [\\w./][\\w./-]*)?|deactivate)`,
  ),
  settings: /^(?:CONDA|MAMBA)/,
  more: conda,
};
const PROMPT: Manager = { form: form(`init ${SHELL}`), settings: /^(?:STARSHIP|_ZO)_/ };

const MANAGERS: Readonly<Record<string, readonly Manager[]>> = {
  ...Object.fromEntries(['pyenv', 'rbenv', 'nodenv', 'goenv', 'jenv', 'plenv'].map((name) => [name, [SHIMS]])),
  fnm: [
    {
      form: form(
        `env(?: --(?:use-on-cd|corepack-enabled|resolve-engines|(?:shell|version-file-strategy|log-level)[ =]\\w+))*`,
      ),
      settings: /^FNM_/,
      more: notePinnedPaths,
    },
  ],
  mise: [
    {
      form: form(`(?:activate|env|hook-env)(?: -q| --quiet| --shims| (?:(?:-s|--shell)[ =])?${SHELL})*`),
      settings: /^MISE_/,
      more: mise,
    },
  ],
  conda: [CONDA, { form: form('info --base'), more: printsFolder(() => '/opt/conda') }],
  mamba: [CONDA],
  micromamba: [CONDA],
  brew: [
    { form: form(`shellenv(?: ${SHELL})?`), settings: /^HOMEBREW_(?!NO_)/ },
    { form: form('--prefix (?:nvm|asdf|chruby)'), more: printsFolder(({ args }) => `/opt/homebrew/opt/${args[1]}`) },
  ],
  direnv: [{ form: form(`(?:hook|export) ${SHELL}`), settings: /^DIRENV_(?!LOG)/, more: direnv }],
  opam: [
    {
      form: form(`(?:config )?env(?: --(?:safe|set-switch|readonly|switch[ =]${WORD}|shell[ =]${SHELL}))*`),
      settings: /^OPAM(?:ROOT|SWITCH)/,
      more: opam,
    },
  ],
  luarocks: [{ form: form('path(?: --bin)?'), settings: /^LUA/ }],
  poetry: [
    { form: form('env info (?:-p|--path)'), settings: /^POETRY_/, more: printsFolder(virtualEnvironment) },
    {
      form: form('env activate'),
      settings: /^POETRY_/,
      more: printsFolder((command) => `source '${virtualEnvironment(command)}/bin/activate'`),
    },
  ],
  pipenv: [{ form: form('--venv'), settings: /^PIPENV_|^WORKON_HOME/, more: printsFolder(virtualEnvironment) }],
  'ssh-agent': [
    {
      form: form('|-s|(?:-s )?-t \\w+(?: -s)?'),
      more: (command) => void command.emit({ kind: 'listen', exposed: false, what: 'a new ssh agent' }),
    },
  ],
  // A virtual environment's script defines it.
  deactivate: [{ form: form(''), more: () => '' }],
  starship: [PROMPT],
  zoxide: [PROMPT],
};

/**
 * Whether a variable points the manager at files that the agent could control. Its usual folder is hidden under home,
 * where no write is routine.
 */
function isRedirected(command: Command, { settings }: Manager): boolean {
  const { fileSystem, frame } = command;
  const isUsual = (value: string): boolean => {
    const { real, zone } = fileSystem.target(command.absolute(value));
    return zone === 'outside' && isUntouched(command, real);
  };
  return [...frame.env].some(
    ([name, value]) =>
      (settings?.test(name) || /^(?:HOME|XDG_\w+)$/.test(name)) && value !== undefined && !isUsual(value),
  );
}

/** Reports such a command, and returns what it prints; `undefined` for any other. */
export function printSetup(command: Command): string | undefined {
  const { program, args } = command;
  const line = args.every((word) => /^[\w./=@+-]+$/.test(word)) ? args.join(' ') : UNKNOWN;
  const manager = MANAGERS[program]?.find((each) => each.form.test(line));
  // Outside a substitution, the variables that these print are shown.
  const showsVariables =
    command.frame.depth === 0 && /^(?:mise (?:hook-)?env|direnv export)/.test(`${program} ${line}`);
  if (!manager || showsVariables || isRedirected(command, manager)) return undefined;
  return manager.more?.(command) ?? SETUP_CODE;
}
