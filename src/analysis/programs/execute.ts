import { posix } from 'node:path';
import { isPattern } from '../../core/paths/glob.ts';
import { portablePath } from '../../core/paths/path.ts';
import { derivedFrom, isLiteral, isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { isDependency } from '../files/build-output.ts';
import defer * as harmfulCalls from '../languages/harmful-calls.ts';
import { followFile, reportUnseenCode } from '../scripts/follow.ts';
import defer * as cmd from '../shells/cmd/interpreter.ts';
import { isProgramFolder, maySetUpShell } from '../shells/environment.ts';
import { StartedCommands } from '../targets/started.ts';
import { followTask, riskyWordIn, runDependency } from '../tasks/unseen.ts';
import defer * as activation from './activation/commands.ts';
import defer * as addedRisk from './added-risk.ts';
import { askCredentialHelper } from './credential-protocols.ts';
import { followEntryFile, followJar } from './entry-files.ts';
import defer * as entryPoints from './interpreters/entry-points.ts';
import { noteOpaqueArguments } from './opaque.ts';
import { ownIdsFrom } from './own-ids.ts';
import { findHandler, furtherDescriptions } from './registry.ts';
import { noteScaffolding } from './scaffolders.ts';
import defer * as manifests from './toolchains/declared.ts';

const INTERPRETER = /^(?:node(?:js)?|tsx|ts-node|python[\d.]*|ruby|php|(?:ba|z)?sh)$/;
const HAS_CONSOLE = /^(?:ruby|rails|php|artisan|manage\.py|django-admin|flask|mix)$/;

/** Finds the program that a command line names, and reports what it does. Returns what it prints. */
export function execute(caller: Command, [typed = '', ...args]: readonly string[]): string {
  caller.analysis.budget.step([typed, ...args].join(' '));
  const path = located(caller, portablePath(typed, caller.fileSystem.platform));
  const name = installedName(caller, path);
  const command = caller.child(name ?? path, args);
  const { effects, trace } = caller.analysis;
  trace?.programs.set(command.frame.invocation, command);
  caller.analysis.state(StartedCommands).set(command.frame.invocation, command);
  const recording = effects.record();
  const run = (): string | undefined => (name === undefined ? runLauncherOrFile(command, path) : runInstalled(command));
  const script = name === undefined ? [path, ...args] : INTERPRETER.test(name) ? fromScript(args) : undefined;
  // A word such as `deploy` makes a script risky. A build wrapper such as `gradlew` is judged by its catalogue entry instead.
  const risky = script && !LAUNCHER.test(script[0] ?? '') ? riskyWordIn(script) : undefined;
  const printed = risky === undefined ? run() : followTask(command, risky, run);
  const secret = askCredentialHelper(command, name ?? posix.basename(path));
  if (script) followEntryFile(command, name === undefined ? script : args);
  if (HAS_CONSOLE.test(name ?? posix.basename(path)) && !command.frame.definiteOnly)
    harmfulCalls.noteConsoleCode(command);
  if (name === 'java') followJar(command);
  noteScaffolding(command, posix.basename(command.program), args);
  for (const table of furtherDescriptions(command)) addedRisk.addRisk(command, table);
  // Rules see a command through its effects, so even one that does nothing leaves one.
  if (recording.effects().length === 0) command.emit({ kind: 'inert' });
  return secret ?? ownIdsFrom(command) ?? printed ?? derivedFrom(command.stdin, ...args);
}

/** An interpreter's arguments from its script on, past the flags that surely take no value. */
function fromScript(args: readonly string[]): readonly string[] {
  return args.slice(args.findIndex((word) => !/^(?:-[uxB]+|-e[ux]+|--[\w-]+=.*)$/.test(word)));
}

/** The file that a bare name stands for, if the call has put one on the `PATH` or in place of an installed one. */
function located(command: Command, name: string): string {
  const folders = command.frame.env.get('PATH')?.split(':');
  if (!folders || name.includes('/') || !isLiteral(name)) return name;
  const { files } = command.fileSystem;
  const own = folders.map((folder) => command.in(folder).cwd).filter((folder) => !isProgramFolder(command, folder));
  return own.map((folder) => `${folder}/${name}`).find((path) => files.entry(path) !== undefined) ?? name;
}

/** The bare name of an installed program; `undefined` for any other file. */
function installedName(command: Command, path: string): string | undefined {
  const { files, platform } = command.fileSystem;
  const unsuffixed = (name: string): string =>
    (platform === 'linux' ? name : name.toLowerCase()).replace(/\.(?:exe|cmd|com)$/i, '');
  if (!path.includes('/')) return unsuffixed(path);
  const bare = (file: string): string => unsuffixed(posix.basename(file));
  const target = command.fileSystem.target(command.absolute(path));
  if (files.writesAbove(target.real).some(({ kind }) => kind !== 'directory') || files.provenance(target.real))
    return undefined;
  const isInstalled = (file: string): boolean => isProgramFolder(command, posix.dirname(file));
  if (isInstalled(target.path) && files.pendingWrite(target.path) === undefined) return bare(target.path);
  if (isInstalled(target.real)) return bare(target.real);
  const isKnownDependency =
    target.zone === 'workspace' && isDependency(target.path) && findHandler(command, bare(path)) !== undefined;
  return isKnownDependency ? bare(path) : undefined;
}

function runInstalled(command: Command): string | undefined {
  const { program } = command;
  if (!isLiteral(program) || (isPattern(program) && program !== '[')) {
    reportUnseenCode(command, program, `the program named by ${program}`);
    return UNKNOWN;
  }
  const setup = maySetUpShell(program) ? activation.printSetup(command) : undefined;
  if (setup !== undefined) return setup;
  const handler = findHandler(command, program);
  if (handler) return handler(command) ?? undefined;
  const own = manifests.entryPoint(command, program);
  if (own) return void entryPoints.runEntryPoint(command, own);
  command.unknown(`the program ${program}`, 'program');
  // Other systems ignore letter case, and so do some Linux folders: `RM` may be `rm`.
  findHandler(command, program.toLowerCase())?.(command);
  noteOpaqueArguments(command);
  return derivedFrom(command.stdin?.replaceAll(SECRET, ''));
}

/** Scripts that a framework puts into a project to start its own command line. */
const LAUNCHER = /(?:^|\/)(?:gradlew(?:\.bat)?|mvnw|artisan|manage\.py|bin\/(?:rails|rake|rspec|bundle))$/;

/** A launcher stands for its tool. It is followed as well, unless it is a build wrapper that is committed and unchanged. */
function runLauncherOrFile(command: Command, path: string): string | undefined {
  if (!LAUNCHER.test(path)) return runFile(command, path);
  const { files } = command.fileSystem;
  const { real, zone } = command.fileSystem.target(command.absolute(path));
  const isUntouched = zone === 'workspace' && files.writesAbove(real).length === 0 && !files.provenance(real);
  if (!(isUntouched && /w(?:\.bat)?$/.test(path) && files.machine.repository(real)?.isPristine(real)))
    runFile(command, path);
  return runInstalled(command.child(posix.basename(path), command.args));
}

function runFile(command: Command, path: string): string {
  const { effects } = command.analysis;
  const name = posix.basename(path);
  const isInUnknownFolder = !isResolved(path) && isLiteral(name) && derivedFrom(path) === UNKNOWN;
  if (isInUnknownFolder) command.unknown(`the program ${path}`, 'program');
  let opened = false;
  const follow = (source: string, script: Command): string => {
    opened = true;
    return runScript(script, path, source);
  };
  const printed = isInUnknownFolder ? UNKNOWN : followFile(command, path, follow);
  if (opened) return printed;
  noteOpaqueArguments(command);
  // A file that cannot be opened and is not the project's is also taken for what its name says.
  const last = effects.findLast(({ invocation, kind }) => invocation === command.frame.invocation && kind === 'run');
  if (!(last?.kind === 'run' && last.code === 'project'))
    findHandler(command, name)?.(command.child(name, command.args));
  // A dependency's program is judged like a task that cannot be read.
  else if (isDependency(command.absolute(path))) {
    const own = manifests.entryPoint(command, name);
    if (own) entryPoints.runEntryPoint(command.child(name, command.args), own);
    else runDependency(command, name);
  }
  return printed;
}

/** Runs a script as the system would: by its ending on Windows, by its first line, and else as shell. */
function runScript(script: Command, path: string, source: string): string {
  if (script.fileSystem.platform === 'win32' && /\.(?:bat|cmd)$/i.test(path))
    return cmd.followCmd(script, source, [path, ...script.args]);
  const interpreter = /^\uFEFF?#!(.*)/.exec(source)?.[1]?.trim().split(/\s+/);
  const isShell = !interpreter || interpreter.some((word) => /(?:^|\/)(?:ba|da|z|k|a)?sh$/.test(word));
  const kind = (interpreter ?? [path]).some((word) => /(?:^|[/.])zsh$/.test(word)) ? 'zsh' : 'sh';
  if (isShell) return script.interpret(source, [path, ...script.args], kind, interpreter);
  return script.run([...interpreter, path, ...script.args]);
}
