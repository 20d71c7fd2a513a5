import { posix } from 'node:path';
import type { Target } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { isPattern } from '../../core/paths/glob.ts';
import type { Encoding } from '../../core/text/decode.ts';
import { derivedFrom, FETCHED, isLiteral, isResolved, UNKNOWN } from '../../core/text/holes.ts';
import { KIB } from '../../core/text/units.ts';
import type { Command } from '../engine/command.ts';
import { contentsOf, isStandardInput, read } from '../files/actions.ts';
import { isBuildOutput, isDependency } from '../files/build-output.ts';
import defer * as manifests from '../programs/toolchains/declared.ts';
import { type Authorship, addsDeleteOrRun, authorshipOf, isInstalledSkill, originalText } from './authorship.ts';
import { attributeToCaller, reportComputed } from './project-code.ts';

/** Analyses one possible text of a script, as the given command, and returns what it prints. */
export type Follow = (source: string, script: Command) => string | undefined;

const MAX_SCRIPTS_PER_PATTERN = 50;
const LARGEST_BUNDLE = 256 * KIB;

/**
 * Analyses code that is typed in the call, or that the call computes. Code with a hole in it could be anything, so that
 * is reported, and the known part is still checked for harm.
 */
export function followSource(command: Command, source: string, follow: Follow): string {
  if (source.length > LIMITS.sourceBytes) {
    command.unknown('the code is longer than the limit of 1 MiB', 'limit');
    return UNKNOWN;
  }
  command.noteSource(source);
  if (!isResolved(source)) reportUnseenCode(command, source, `the code given to ${command.program}`);
  if (!isResolved(source) && !/\w/.test(source)) return derivedFrom(source);
  const inner = command.deeper();
  return (inner && follow(source, inner)) ?? UNKNOWN;
}

/** Reports that text with a hole in it would be run. */
export function reportUnseenCode(command: Command, text: string, what: string): void {
  if (text.includes(FETCHED)) command.emit({ kind: 'run', code: 'downloaded', what });
  else if (command.frame.definiteOnly) reportComputed(command, what);
  else command.emit({ kind: 'run', code: 'hidden', what });
}

/**
 * Follows a script or task file that the command runs: every text that it may hold by then. What cannot be followed,
 * such as a download, a dependency or a compiled program, is reported as what it is.
 */
export function followFile(command: Command, path: string, follow: Follow, encoding?: Encoding): string {
  if (isStandardInput(path)) return followSource(command.with({ stdin: undefined }), command.stdin ?? UNKNOWN, follow);
  const { fileSystem } = command;
  const target = fileSystem.target(command.absolute(path));
  if (!isPattern(target.real) || fileSystem.files.entry(target.real))
    return followTarget(command, target, follow, { encoding });
  const matches = fileSystem.files.matches(target.real);
  if (!matches || matches.length > MAX_SCRIPTS_PER_PATTERN || fileSystem.files.writesBelow(target.real).length > 0) {
    reportUnseenCode(command, UNKNOWN, path);
    return UNKNOWN;
  }
  const targets = [target, ...matches.map((match) => fileSystem.target(match))];
  return derivedFrom(...targets.map((each) => followTarget(command, each, follow, { encoding })));
}

/** Follows the script that an interpreter is given. Its errors and any tracing quote the lines, and PHP prints them all. */
export function followScript(command: Command, path: string, follow: Follow): string {
  if (command.fileSystem.target(command.absolute(path)).roles.includes('credential')) read(command, path);
  return followFile(command, path, follow);
}

/** Follows a file that code imports. It is read as if typed only if it is new, and so is the code that imports it. */
export function followModule(importer: Command, path: string, follow: Follow): void {
  const target = importer.fileSystem.target(importer.absolute(path));
  const isTyped =
    authorshipOf(importer, target) === 'new' && (!importer.frame.definiteOnly || isWritten(importer, target));
  followTarget(importer, target, follow, { authorship: isTyped ? 'new' : 'unchanged', isImported: true });
}

/** Follows the file of a program that the project declares. */
export function followOwnProgram(command: Command, path: string, follow: Follow): string {
  const target = command.fileSystem.target(command.absolute(path));
  return followTarget(command, target, follow, { authorship: authorshipAsScript(command, target, true) });
}

function isWritten({ fileSystem }: Command, { real, zone }: Target): boolean {
  return zone !== 'workspace' || fileSystem.files.writesAbove(real).some(({ kind }) => kind !== 'directory');
}

interface FollowOptions {
  readonly encoding?: Encoding | undefined;
  /** Default: who has written the file. */
  readonly authorship?: Authorship;
  readonly isImported?: boolean;
}

function followTarget(
  command: Command,
  target: Target,
  follow: Follow,
  { encoding, authorship: known, isImported = false }: FollowOptions,
): string {
  const { files } = command.fileSystem;
  const { real, path, zone } = target;
  command.emit({ kind: 'read', target, access: 'use' });
  if (zone === 'unresolved' && isNamedInUnknownFolder(command, path)) {
    command.unknown(`the script ${path}`, 'program');
    return UNKNOWN;
  }
  if (zone === 'unresolved' || files.provenance(real) === 'downloaded') {
    reportUnseenCode(command, zone === 'unresolved' ? path : FETCHED, path);
    return UNKNOWN;
  }
  const pendingWrites = files.writesAbove(real).filter(({ kind }) => kind !== 'directory');
  if (pendingWrites.length > 0 && pendingWrites.every(({ built }) => built))
    return runsOpaque(command, target, 'project');
  const entry = files.entry(real);
  const origin = zone === 'workspace' || isInstalledSkill(command, target) ? 'project' : 'outside';
  if (zone === 'remote' || (pendingWrites.length === 0 && (isDependency(real) || files.machine.isCompiled(real))))
    return runsOpaque(command, target, origin);
  // A build of the project's own entry file counts as the application, not as a script that the agent wrote.
  const isBuilt = zone === 'workspace' && pendingWrites.length === 0 && isBuiltEntryFile(command, real);
  if (isBuilt && entry?.kind === 'file' && entry.size > LARGEST_BUNDLE) return runsOpaque(command, target, 'project');
  const sources = contentsOf(command, real, encoding);
  if (sources.length === 0) return runsOpaque(command, target, origin);
  const authorship = known ?? (isBuilt ? 'unchanged' : authorshipAsScript(command, target));
  return followTexts(command, { target, sources, authorship, isImported }, follow);
}

interface Script {
  readonly target: Target;
  readonly sources: readonly string[];
  readonly authorship: Authorship;
  readonly isImported: boolean;
}

/** Analyses a script according to who wrote it: as project code, or as if it were typed. */
function followTexts(command: Command, { target, sources, authorship, isImported }: Script, follow: Follow): string {
  const { reading, alternatives, effects } = command.analysis;
  const { changedScripts } = reading;
  const original = authorship === 'changed' ? originalText(command, target.real) : undefined;
  if (original !== undefined) alternatives.revisions.push({ before: original, after: sources.join('\n') });
  const definiteOnly = authorship === 'unchanged' || (authorship === 'changed' && changedScripts === 'project');
  const script = command.with({ file: target.path, definiteOnly });
  const texts = original !== undefined && changedScripts === 'original' ? [original] : sources;
  const recording = effects.record();
  const outputs = texts.map((source) => followSource(script.with({ fileText: source }), source, follow));
  if (definiteOnly && !isImported && !command.frame.definiteOnly)
    attributeToCaller(command, target, texts.join('\n'), recording);
  return outputs.length === 1 ? (outputs[0] ?? UNKNOWN) : derivedFrom(...outputs);
}

/**
 * A changed entry file of a program that the project declares counts as unchanged here, like any other module, unless
 * it now deletes or runs different things.
 */
function authorshipAsScript(command: Command, target: Target, isDeclared = false): Authorship {
  const authorship = authorshipOf(command, target);
  if (authorship !== 'changed' || !(isDeclared || manifests.isEntryFile(command, target.real))) return authorship;
  const before = originalText(command, target.real) ?? '';
  const after = command.fileSystem.files.machine.readText(target.real) ?? '';
  return addsDeleteOrRun({ before, after }) ? 'changed' : 'unchanged';
}

function isBuiltEntryFile(command: Command, real: string): boolean {
  const { fileSystem } = command;
  return (
    isBuildOutput(fileSystem.relative(real)) &&
    manifests.isEntryFile(command, real) &&
    !fileSystem.files.machine.isAgentsEdit?.(real)
  );
}

/** Whether a path is like `$DIR/build.sh`. That counts as an unknown program and not as hidden code, unless it could be an open descriptor or a file that the call has made. */
function isNamedInUnknownFolder({ fileSystem }: Command, path: string): boolean {
  const name = posix.basename(path);
  const isFile = isLiteral(name) && !/^(?:\d+|stdin)$/.test(name);
  return isFile && derivedFrom(path) === UNKNOWN && fileSystem.files.version === 0;
}

function runsOpaque(command: Command, { path }: Target, code: 'project' | 'outside'): string {
  command.emit({ kind: 'run', code, what: path });
  return UNKNOWN;
}
