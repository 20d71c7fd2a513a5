import { sharesFiles } from '../../../../core/effect.ts';
import { matchesText } from '../../../../core/paths/glob.ts';
import { isResolved } from '../../../../core/text/holes.ts';
import type { Command } from '../../../engine/command.ts';
import { BINARIES, inMembers, runLifecycle, runScripts } from '../../../tasks/package-json.ts';
import { runUnseenTask } from '../../../tasks/unseen.ts';
import { noteListening } from '../../addresses.ts';
import { type Options, parseOptions } from '../../options.ts';
import type { Printed } from '../../program.ts';
import { noteScaffolding } from '../../scaffolders.ts';
import { installedPath, runPreferring } from '../installed.ts';
import { obtain, restore, runPackage } from './packages.ts';

/** What the subcommands of npm, pnpm, Yarn and Bun do, whatever each calls them. */

export interface Request {
  readonly command: Command;
  /** The flags and operands of the whole line. */
  readonly options: Options;
  /** Those after the subcommand. */
  readonly operands: readonly string[];
  /** The command in each workspace member that the flags select, or else where it stands. */
  readonly members: readonly Command[];
}
export type Verb = (request: Request) => Printed;

const SERVING = { text: '--host --hostname' };
const IP_ADDRESS = /^(?:\d+(?:\.\d+){3}|[\da-f]*:[\da-f]*:[\da-f:]*)$/i;
/** Names that mean a script even where a program has the same one. */
const USUAL_SCRIPT = /:|^(?:test|start|stop|restart|build|dev|format|fmt|lint|check|clean|watch|serve|preview|docs)$/;

function isGlobal(options: Options): boolean {
  return options.has('-g', '--global') || options.value('--location') === 'global' || options.operands[0] === 'global';
}

function lifecycle({ options }: Request, members: readonly Command[], ...events: readonly string[]): void {
  if (options.has('--ignore-scripts') && options.value('--ignore-scripts') !== 'false') return;
  for (const member of members) runLifecycle(member, events);
}

/** Installs what the project declares. */
export function sync(request: Request): void {
  const { command, options } = request;
  if (isGlobal(options)) {
    command.emit({ kind: 'system', action: 'change', what: `the global packages of ${command.program}` });
  }
  restore(command);
  command.runsProjectCode(`${command.program} install`);
  lifecycle(request, inMembers(command), 'install', 'prepare', 'prepublish', 'dependencies', 'pnpm:devPreinstall');
}

export function install(request: Request): void {
  const { command, options, operands } = request;
  const scope = isGlobal(options) ? 'global' : 'project';
  const fetched = operands.filter((spec) => !spec.includes('@workspace:'));
  for (const spec of fetched) command.emit({ kind: 'install', ecosystem: 'npm', spec, scope });
  if (scope === 'project' || operands.length === 0) sync(request);
}

/** An update stays within what the project declares, unless it names a version or asks for the latest. */
export function update(request: Request): void {
  const { command, options, operands } = request;
  const scope = isGlobal(options) ? 'global' : 'project';
  const leaves = (spec: string): boolean => scope === 'global' || /.@/.test(spec) || !isResolved(spec);
  for (const spec of operands.filter(leaves)) command.emit({ kind: 'install', ecosystem: 'npm', spec, scope });
  if (options.has('-L', '--latest')) noteUndeclaredVersions(command);
  if (scope === 'global' && sharesFiles(command.frame.place) && takesInGate(operands))
    command.emit({ kind: 'tamper', what: `${command.program} ${command.args.join(' ')}, which updates the gate too` });
  sync(request);
}

/** An update that names no package takes them all. pnpm also selects by pattern, and leaves out with `!`. */
function takesInGate(selectors: readonly string[]): boolean {
  const fits = (selector: string): boolean => matchesText(selector.replace(/^!|(?<=.)@.*/g, ''), 'gatehouse');
  const wanted = selectors.filter((selector) => !selector.startsWith('!'));
  return wanted.length > 0
    ? wanted.some((selector) => selector.includes('*') && fits(selector))
    : !selectors.some(fits);
}

export function installAndTest(request: Request): void {
  install(request);
  runScript(request.members, 'test', []);
}

export function fixAudit(request: Request): void {
  if (request.options.has('-f', '--force')) noteUndeclaredVersions(request.command);
  sync(request);
}

function noteUndeclaredVersions(command: Command): void {
  command.unknown(`which versions ${command.program} installs beyond those that the project declares`);
}

/** npm fetches a named package that is not among the global ones yet. */
export function link({ command, operands }: Request): void {
  const fetched = operands.filter((spec) => !spec.includes('@workspace:'));
  for (const spec of fetched) command.emit({ kind: 'install', ecosystem: 'npm', spec, scope: 'global' });
  command.emit({ kind: 'system', action: 'change', what: 'the global packages of npm' });
}

export function uninstall(request: Request): void {
  const { command, options, operands } = request;
  const what = `${command.program} remove ${operands.join(' ')}`;
  if (!isGlobal(options)) command.runsProjectCode(what);
  else command.emit({ kind: 'system', action: 'change', what });
  if (command.program !== 'npm') lifecycle(request, request.members, 'install', 'prepare');
}

/** Runs a script, and says whether one was found. */
export function runScript(members: readonly Command[], name: string, args: readonly string[]): boolean {
  const pattern = /^\/(.+)\/$/.exec(name);
  const select = (script: string): boolean => script === name || pattern !== null || !isResolved(name);
  return members.map((member) => runScripts(member, select, args)).includes(true);
}

export function runUnseenScript(command: Command, name: string, args: readonly string[]): void {
  runUnseenTask(command, name, args);
  // The short flags mean other things too, so they count only before an IP address.
  const spelt = args.map((word, index) =>
    /^-[hH]$/.test(word) && IP_ADDRESS.test(args[index + 1] ?? '') ? '--host' : word,
  );
  for (const { name, value } of parseOptions(spelt, SERVING).flags)
    if (name === '--host' || name === '--hostname') noteListening(command, value, name);
}

export function run({ command, operands, members }: Request): string | undefined {
  const [name, ...rest] = operands;
  const args = rest[0] === '--' ? rest.slice(1) : rest;
  if (name === undefined || runScript(members, name, args)) return undefined;
  if (command.program === 'npm' && name === 'env') return command.run(['env', ...args]);
  if (command.program === 'npm' || USUAL_SCRIPT.test(name)) return void runUnseenScript(command, name, args);
  // The others go on to look for a program of that name.
  const [first = command] = members;
  if (name.includes('/') || command.fileSystem.inspectable) return runPreferring(first, BINARIES, [name, ...args]);
  return first.run([installedPath(first, BINARIES, name) ?? `${BINARIES}/${name}`, ...args]);
}

export function exec({ command, options, operands, members }: Request): string {
  const inShell = options.has('-c', '--shell-mode') || (command.program === 'yarn' && /\s/.test(operands[0] ?? ''));
  return members
    .map((member) => (inShell ? member.shell(operands.join(' ')) : runPreferring(member, BINARIES, operands)))
    .join('');
}

/** Runs a package, fetching it if need be. */
export function fetchAndRun({ command, options, operands, members }: Request): string {
  const isFetchless = options.has('--no', '--no-install') && !options.has('-y', '--yes');
  const alwaysFetches = /^(?:pnpm|pnpx|pnx|yarn)$/.test(command.program);
  const running = {
    packages: options.values('-p', '--package'),
    fetches: alwaysFetches ? 'always' : isFetchless ? 'never' : undefined,
  } as const;
  if (!options.has('-c', '--call', '--shell-mode'))
    return members.map((member) => runPackage(member, operands, running)).join('');
  const line = options.value('-c', '--call');
  const packages = line === undefined && running.packages.length === 0 ? operands.slice(0, 1) : running.packages;
  for (const spec of packages) obtain(command, spec, running);
  return members.map((member) => member.shell(line ?? operands.join(' '))).join('');
}

/** `create vite` runs the package `create-vite`. */
export function create({ command, operands }: Request): void {
  const [starter, ...args] = operands;
  const spec = starter?.replace(/^(@[^/@]+)(?=@|$)/, '$1/create').replace(/^(@[^/]+\/)?(?!create\b|@)/, '$1create-');
  if (spec === undefined) command.runsProjectCode(`${command.program} init`);
  else command.emit({ kind: 'install', ecosystem: 'npm', spec, scope: 'once' });
  if (spec !== undefined)
    noteScaffolding(
      command,
      'create',
      args.filter((word) => word !== '--'),
    );
}

export function pack(request: Request): void {
  const { command, operands, members } = request;
  command.runsProjectCode(`${command.program} pack`);
  if (operands.length > 0) command.unknown(`the package ${operands[0]} that it fetches`);
  lifecycle(request, members, 'pack', 'prepare');
}

export function publish(request: Request): void {
  const { command, options, operands, members } = request;
  const isTakenBack = options.has('--no-dry-run') || [...operands, ...options.values('--dry-run')].includes('false');
  const isDry = options.has('--dry-run') && !isTakenBack;
  const what = `${command.program} publish`;
  if (isDry) command.runsProjectCode(what);
  // A dry run still asks the registry which versions it has.
  command.emit({ kind: 'service', action: isDry ? 'read' : 'publish', service: command.program, what });
  lifecycle(request, members, 'prepublishOnly', 'pack', 'prepare', 'publish');
}

export function version(request: Request): void {
  const { command, operands, members } = request;
  if (operands.length === 0 && command.program !== 'yarn') return;
  command.runsProjectCode(`${command.program} version`);
  lifecycle(request, members, 'version');
}
