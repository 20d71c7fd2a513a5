import type { EffectOf } from '../../../../core/effect.ts';
import { isResolved } from '../../../../core/text/holes.ts';
import type { Command } from '../../../engine/command.ts';
import { contentsOf, isPipe, isStandardInput, read } from '../../../files/actions.ts';
import type { Options } from '../../options.ts';
import type { Line, LineHandlers } from '../../program.ts';
import { noteRegistries, runPreferring } from '../installed.ts';

type InstallScope = EffectOf<'install'>['scope'];

const PYTHON_BINARIES = '.venv/bin';
const INDEXES = ['-i', '--index-url', '--extra-index-url', '--index', '--default-index', '-f', '--find-links'];

/** Installs each package, and the dependencies of each local project. */
function installAll(command: Command, specs: readonly string[], scope: InstallScope): void {
  for (const spec of specs) {
    const isFolder = /^(?:\.|\/|[\w-]+\/)/.test(spec) && !/\.(?:whl|zip|gz)$|:\/\//.test(spec);
    const project = command.in(spec.replace(/^([^[]*)\[.*\]$/, '$1'));
    if (isFolder) syncProject(project);
    if (!isFolder || scope === 'global') command.emit({ kind: 'install', ecosystem: 'pypi', spec, scope });
  }
}

function restore(command: Command, file?: string): void {
  const named = file === undefined ? {} : { file: command.in(file).cwd };
  command.emit({ kind: 'restore', ecosystem: 'pypi', folder: command.cwd, ...named });
}

function syncProject(command: Command): void {
  restore(command);
  command.runsProjectCode();
}

/** A requirements file counts as the project's only if it lies in the workspace and the call has not written it. */
function installRequirements(command: Command, paths: readonly string[]): void {
  const { fileSystem } = command;
  for (const path of paths) {
    const text = read(command, path);
    const { real, zone } = fileSystem.target(command.absolute(path));
    const isRemote = path.includes('://');
    if (isRemote || isStandardInput(path) || (isPipe(path) && fileSystem.files.pendingWrite(real))) {
      installAll(command, isRemote ? [path] : (text.match(/^[^#\s].*/gm) ?? []), 'project');
      continue;
    }
    restore(command, path);
    if (zone !== 'workspace' || fileSystem.files.pendingWrite(real)) command.unknown(`the packages in ${path}`);
    command.in(path).runsProjectCode();
  }
}

/** Where packages and the interpreter come from. */
function noteSources({ command, whole }: Line): void {
  noteRegistries(command, whole.values(...INDEXES));
  for (const path of whole.values('-p', '--python')) if (/[/\\]/.test(path)) command.in(path).runsProjectCode(path);
}

/** Installs the requirement files and editable packages that flags name. */
function installFlagged({ command, whole }: Line, scope: InstallScope = 'project'): void {
  installRequirements(command, whole.values('-r', '--requirement', '--requirements'));
  installAll(command, whole.values('-e', '--editable', '--from'), scope);
}

function pipInstall(line: Line): void {
  const { command, words, options, whole } = line;
  const scope = whole.has('--user', '--system', '--break-system-packages') ? 'global' : 'project';
  if (scope === 'global') command.emit({ kind: 'system', action: 'change', what: "the machine's Python packages" });
  const isSync = words.at(-1) === 'sync' || command.program === 'pip-sync';
  if (isSync) installRequirements(command, options.operands.length > 0 ? options.operands : ['requirements.txt']);
  else installAll(command, options.operands, scope);
  installFlagged(line, scope);
  if (whole.has('--group')) syncProject(command);
}

function addExtras(command: Command, options: Options): void {
  const specs = options
    .values('--with', '-w', '--with-editable')
    .flatMap((list) => list.split(/,(?=\s*[a-z])(?![^[]*\])/i));
  installAll(command, specs, 'once');
  installRequirements(command, options.values('--with-requirements'));
}

/** The packages that a script asks for in its own header (PEP 723). */
function inlineDependencies(command: Command, path: string): string[] {
  return contentsOf(command, path, 'by-mark').flatMap((text) => {
    const list = /^# \/\/\/ script\s[\s\S]*?^#\s*dependencies\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/m.exec(text)?.[1];
    return [...(list ?? '').matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single ?? '');
  });
}

function uvRun({ command, options, whole }: Line): string {
  const [name = '', ...rest] = options.operands;
  addExtras(command, options);
  if (!options.has('--no-project', '--no-sync')) restore(command.in(whole.value('--project') ?? '.'));
  if (options.has('-m', '--module')) return command.run(['python', '-m', name, ...rest]);
  if (name.includes('://')) command.emit({ kind: 'run', code: 'downloaded', what: name });
  if (!/\.pyw?$|^-$/.test(name) && !options.has('-s', '--script'))
    return runPreferring(command, PYTHON_BINARIES, options.operands);
  installAll(command, isResolved(name) ? inlineDependencies(command, name) : [], 'once');
  return command.run(['python', name, ...rest]);
}

/** Fetches a package and runs its program. */
function runOnce({ command, options }: Line): string {
  const [spec, ...rest] = options.operands;
  if (spec === undefined) return '';
  addExtras(command, options);
  const isScript = command.program === 'pipx' && isResolved(spec) && spec.endsWith('.py');
  if (isScript) installAll(command, inlineDependencies(command, spec), 'once');
  installAll(command, [options.value('--from', '--spec') ?? spec], 'once');
  return command.run([spec.replace(/[@=<>~![].*/s, ''), ...rest]);
}

function uvSync(line: Line): void {
  installAll(line.command, line.options.operands, 'project');
  installFlagged(line);
  syncProject(line.command.in(line.whole.value('--project') ?? '.'));
}

function installTool(line: Line): void {
  addExtras(line.command, line.options);
  installAll(line.command, line.options.operands, 'global');
  installFlagged(line, 'global');
}

export const PIP: LineHandlers = {
  sources: noteSources,
  install: pipInstall,
  flagged: (line) => installFlagged(line),
  sync: uvSync,
  tool: installTool,
  once: runOnce,
  uv: uvRun,
  uvx(line) {
    noteSources(line);
    return runOnce(line);
  },
  run: ({ command, options }) => runPreferring(command, PYTHON_BINARIES, options.operands),
};
