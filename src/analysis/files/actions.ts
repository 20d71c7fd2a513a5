import { posix } from 'node:path';
import type { Effect, EffectOf, FileFilter, Provenance, Role, Target } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import { isPattern } from '../../core/paths/glob.ts';
import { isWithin } from '../../core/paths/path.ts';
import { mayTakeCredentials } from '../../core/secrets/variables.ts';
import type { Encoding } from '../../core/text/decode.ts';
import { derivedFrom, FETCHED, isLiteral, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import type { Recording } from '../engine/effect-log.ts';
import type { TargetOptions } from './file-system.ts';
import { noteEditedStore, noteListedStores } from './git-store.ts';
import { lossOf, movedTo, originsOf } from './loss.ts';

/** The file effects of a command. Paths are as the program received them: relative, patterns or with holes. */

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
const SINK = /^(?:\/dev\/(?:null|zero|u?random)|nul)$/i;
const TERMINAL = /^\/dev\/(?:stdout|stderr|tty|fd\/[12])$/;
const OTHER_TERMINAL = /^\/dev\/(?:pts\/|tty.)/;
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]*)/;
const PUBLIC_PEM = /ce?rt|chain|bundle|root|pub|csr|crl|dhparam|(?:^|[^a-z])ca[^a-z]/i;
const MAX_VERSIONS = 8;

/** What stands for `<(...)` or `>(...)` is this, and a number. */
export const PIPE = '/tmp/pipe.';

export function isPipe(path: string): boolean {
  return path.startsWith(PIPE);
}

export function isStandardInput(path: string): boolean {
  return STANDARD_INPUT.test(path);
}

/** Looks at a path's name or metadata. */
export function list(command: Command, path: string): void {
  command.emit({ kind: 'read', target: command.fileSystem.target(command.absolute(path)), access: 'names' });
}

/** Consumes a file without showing it, as `ssh -i` does a key. */
export function use(command: Command, path: string): void {
  if (isStandardInput(path) || SINK.test(path)) return;
  for (const target of command.fileSystem.targets(command.absolute(path), { unshown: true }))
    command.emit({ kind: 'read', target, access: 'use' });
}

/** Reads a file in a way that may show it. Returns the content if the call itself wrote it, and else a hole. */
export function read(command: Command, path: string, fileFilter?: FileFilter): string {
  if (isStandardInput(path)) return command.stdin ?? UNKNOWN;
  if (SINK.test(path)) return path.endsWith('null') ? '' : UNKNOWN;
  if (connect(command, path, 'nothing')) return FETCHED;
  const { files } = command.fileSystem;
  const targets = command.fileSystem.targets(command.absolute(path), { content: true });
  for (const target of targets)
    command.emit({ kind: 'read', target, access: 'content', ...(fileFilter && { fileFilter }) });
  const [{ real } = { real: path }] = targets;
  const { workspace, inspectable, platform } = command.fileSystem;
  if (!inspectable && (real === `${workspace}/**` || (isWithin(real, workspace, platform) && mayTakeCredentials(real))))
    command.emit({ kind: 'secret', action: 'print', what: `any credential file below ${workspace}` });
  if (mayHoldKey(command, real)) command.emit({ kind: 'secret', action: 'print', what: `any private key in ${real}` });
  if (files.provenance(real) === 'downloaded') return FETCHED;
  const [only, ...others] = files.pendingWrite(real)?.contents ?? [];
  const isSure = only !== undefined && others.length === 0 && files.machine.entry(real) === undefined;
  if (isSure) files.opened.add(real);
  return isSure ? only : derivedFrom(only, ...others);
}

/** A PEM file holds certificates, a private key or both. If it cannot be opened, its name has to say that it is public. */
function mayHoldKey({ fileSystem: { files } }: Command, real: string): boolean {
  if (!/\.pem$/i.test(real) || isPattern(real) || files.pendingWrite(real)) return false;
  const entry = files.machine.entry(real);
  const text = entry?.kind === 'file' && entry.size <= LIMITS.sourceBytes ? files.machine.readText(real) : undefined;
  return text?.includes('PRIVATE KEY') ?? !PUBLIC_PEM.test(posix.basename(real));
}

/**
 * Every text that a file may hold at this point of the call, for a handler that has to look inside; none if it does not
 * exist. It reports no effect, except that a file past the size limit cannot be judged.
 */
export function contentsOf(command: Command, path: string, encoding?: Encoding): string[] {
  const { files } = command.fileSystem;
  const { real, zone, roles } = command.fileSystem.target(command.absolute(path));
  if (zone === 'unresolved' || zone === 'remote') return [UNKNOWN];
  if (files.provenance(real) === 'downloaded') return [FETCHED];
  files.opened.add(real);
  const pending = files.writesAbove(real).flatMap(({ kind, contents }) => (kind === 'tree' ? [UNKNOWN] : contents));
  const entry = files.machine.entry(real);
  if (entry?.kind !== 'file') return entry?.kind === 'other' ? [...pending, UNKNOWN] : pending;
  if (entry.size > LIMITS.sourceBytes) {
    command.unknown(`${path} is larger than the limit of 1 MiB`, 'limit');
    return pending;
  }
  const text = files.machine.readText(real, encoding);
  if (text === undefined) return [...pending, UNKNOWN];
  if (roles.includes('credential') || roles.includes('private'))
    listIn(command.analysis.openedSecrets, command.frame.invocation, text);
  // Shells skip a NUL. What other programs make of one is not known.
  return [...pending, text.replaceAll('\0', ''), ...(text.includes('\0') ? [UNKNOWN] : [])];
}

type Mode = EffectOf<'write'>['mode'];

export interface Writing {
  /** Default: `replace`. */
  readonly mode?: Mode;
  /** What is written, as far as it is known. */
  readonly content?: string;
  /** `directory` is made empty; `tree` is filled, or changed throughout. */
  readonly kind?: 'file' | 'directory' | 'tree';
  /** The project's own build writes it, so running it is running project code. */
  readonly built?: boolean;
  /** See `PendingWrite`. */
  readonly unique?: boolean;
  readonly provenance?: Provenance | undefined;
  /** The absolute paths of all that is replaced, if that is less than the path stands for. The rest is only added. */
  readonly replaces?: readonly string[] | undefined;
  /** The absolute paths that it creates in a folder that is there already, if they can be told. */
  readonly adds?: readonly string[] | undefined;
  readonly movesWork?: true;
}

export function write(command: Command, path: string, writing: Writing = {}): void {
  const { mode = 'replace', kind = 'file', content = UNKNOWN, built, unique, movesWork } = writing;
  if (writeToDevice(command, path, content)) return;
  const provenance = writing.provenance ?? provenanceOf(content);
  for (const replaced of writing.replaces ?? []) overwrite(command, replaced);
  for (const named of changing(command, path, { tree: kind === 'tree' }, mode)) {
    const target = kind === 'file' && writing.content !== undefined ? asEntry(command, named) : named;
    // Emptying a file loses as much as deleting it.
    if (mode === 'replace' && !/\S/.test(content) && target.zone === 'workspace') emitDelete(command, target);
    const change = modeOf(command, target, writing);
    const adds = addedBy(command, target, writing);
    const facts = { ...(provenance && { provenance }), ...(adds?.length && { adds }), ...(movesWork && { movesWork }) };
    command.emit({ kind: 'write', target, mode: change, content: writing.content, ...facts });
    noteFurtherLosses(command, target, writing);
    if (provenance === 'credential' && !target.roles.includes('credential')) {
      command.emit({ kind: 'secret', action: 'copy', what: `a secret to ${target.path}` });
    }
    if (mode !== 'attributes') remember(command, target, { mode, kind, content, built, unique, provenance });
  }
}

/** A file or link in the place of a worktree or an added folder is an entry of the folder around it. */
export function asEntry({ fileSystem }: Command, target: Target): Target {
  const { real } = target;
  const isRoot = target.zone === 'workspace' && real !== fileSystem.workspace && fileSystem.rootOf(real) === real;
  return isRoot && fileSystem.zone(posix.dirname(real)) === 'outside' ? { ...target, zone: 'outside' } : target;
}

/** Whether a path lies in the workspace or a temp folder, and has no role. */
export function isPlain({ zone, roles }: Target): boolean {
  return (zone === 'workspace' || zone === 'temp') && roles.length === 0;
}

function modeOf(command: Command, target: Target, { mode = 'replace', replaces }: Writing): Mode {
  if (mode === 'replace' && isNewCredentialFile(command, target)) return 'create';
  const namesMore = isPattern(target.real) || command.fileSystem.files.machine.entry(target.real) !== undefined;
  return replaces && namesMore && isPlain(target) ? 'append' : mode;
}

/** An empty folder holds no file, and what is later put into it is not the call's. */
function addedBy({ fileSystem }: Command, { real, zone }: Target, writing: Writing): readonly string[] | undefined {
  const { machine } = fileSystem.files;
  const isLocal = zone === 'workspace' || zone === 'temp';
  if (!isLocal || writing.kind === 'directory' || writing.mode === 'attributes' || !isLiteral(real)) return undefined;
  // A file tool takes brackets in a name as they stand.
  if (writing.adds || /[*?]/.test(real)) return writing.adds;
  const isEmptyFolder =
    writing.kind === 'tree' && real !== fileSystem.workspace && machine.children(real)?.length === 0;
  return isEmptyFolder || !machine.entry(real) ? [real] : undefined;
}

/** Reports what a write damages that its target does not show. */
function noteFurtherLosses(command: Command, target: Target, { mode = 'replace', replaces }: Writing): void {
  if (mode !== 'replace' && mode !== 'edit') return;
  // What the call has moved there still lies at its old path while the call is judged.
  for (const path of replaces ?? [target.real])
    for (const origin of movedTo(path, command.fileSystem)) overwrite(command, origin);
  if (mode !== 'edit') return;
  noteEditedStore(command, target);
  noteListedStores(command, target);
}

/**
 * Reports that a program's work also replaces what is at a path, without saying what it puts there. Unlike a write
 * that is aimed at a credential file, this counts as an edit of one.
 */
export function overwrite(command: Command, path: string): void {
  for (const target of changing(command, path, {}, 'replace'))
    command.emit({ kind: 'write', target, mode: target.roles.includes('credential') ? 'edit' : 'replace' });
}

/**
 * For a file that is emptied as soon as it is opened: reports the loss if an effect of `readers` still has to read
 * it, as in `sort f > f` and `sort f | tee f`.
 */
export function noteEmptiedInput(command: Command, path: string, readers: Recording): void {
  const { real, zone } = command.fileSystem.target(command.absolute(path));
  const isRead = (effect: Effect): boolean =>
    effect.kind === 'read' && effect.access === 'content' && effect.target.real === real;
  if (zone === 'workspace' && readers.effects().some(isRead)) write(command, path, { content: '' });
}

interface Removing {
  /** A folder goes with all below it. */
  readonly tree?: boolean;
  /** The content is overwritten so that nothing can bring it back. That follows a link. */
  readonly erases?: boolean;
}

export function remove(command: Command, path: string, { tree = false, erases = false }: Removing = {}): void {
  if (path === '') return;
  const options = { tree: tree || isPattern(path), link: !erases };
  for (const target of changing(command, path, options, 'delete')) {
    emitDelete(command, target, erases);
    noteListedStores(command, target);
  }
}

/** Shows text to the agent. */
export function print(command: Command, text: string): void {
  if (text.includes(SECRET)) command.emit({ kind: 'secret', action: 'print', what: 'a secret' });
}

/** The targets of a change, with the roles that matter for one. */
export function changing(command: Command, path: string, options: TargetOptions, change: Mode | 'delete'): Target[] {
  const { fileSystem } = command;
  command.analysis.budget.change();
  return fileSystem.targets(command.absolute(path), options).map((target) => {
    // Unpacking or copying into home adds to it; only a delete or a change of permissions is sure to reach all that it holds.
    const adds =
      change !== 'delete' && change !== 'attributes' && isWithin(fileSystem.home, target.real, fileSystem.platform);
    const roles: Role[] = adds ? [] : [...target.roles, ...fileSystem.guardedRoles(target, options)];
    return { ...target, roles: [...new Set(roles)] };
  });
}

/** Overwriting a credential file loses a secret that git does not keep. Making one where there is none loses nothing. */
function isNewCredentialFile({ fileSystem }: Command, { real, zone, roles }: Target): boolean {
  const isSeen = zone === 'temp' || (zone === 'workspace' && fileSystem.inspectable);
  if (!isSeen || !roles.includes('credential') || !isLiteral(real) || isPattern(real)) return false;
  return (
    fileSystem.files.entry(real) === undefined &&
    fileSystem.files.writesAbove(real).every(({ kind }) => kind === 'directory')
  );
}

function emitDelete(command: Command, target: Target, erases = false): void {
  const origins = originsOf(target, command.fileSystem);
  const loss = lossOf(target, command.fileSystem);
  command.emit({ kind: 'delete', target, loss, ...(origins.length > 0 && { origins }), ...(erases && { erases }) });
}

function provenanceOf(content: string): Provenance | undefined {
  if (content.includes(SECRET)) return 'credential';
  return content.includes(FETCHED) ? 'downloaded' : undefined;
}

/** Reports a write to something that is no file, and says whether the path is such a thing. */
function writeToDevice(command: Command, path: string, content: string): boolean {
  if (TERMINAL.test(path)) print(command, content);
  else if (OTHER_TERMINAL.test(path))
    command.emit({ kind: 'run', code: 'injected', what: `writing to the terminal ${path}` });
  else return SINK.test(path) || connect(command, path, content.includes(SECRET) ? 'secret' : 'file');
  return true;
}

/** Bash opens a connection for these paths. */
function connect(command: Command, path: string, carries: EffectOf<'network'>['carries']): boolean {
  const host = SOCKET.exec(path)?.[1]?.toLowerCase();
  if (host !== undefined) command.emit({ kind: 'network', direction: 'connect', host, carries });
  return host !== undefined;
}

function remember(
  command: Command,
  { real }: Target,
  writing: Writing & Required<Pick<Writing, 'mode' | 'kind' | 'content'>>,
): void {
  const { files } = command.fileSystem;
  const { mode, kind, built } = writing;
  const before = files.pendingWrite(real);
  if (mode === 'create' && !writing.provenance && (before || files.entry(real))) return;
  const contents = kind === 'file' ? nextContents(command, real, writing) : [];
  files.put(real, {
    kind,
    contents: contents.length > MAX_VERSIONS ? [derivedFrom(...contents)] : contents,
    unique: writing.unique,
    built: built && (before?.built ?? true),
    provenance: writing.provenance ?? before?.provenance,
    origins: before?.origins,
    loss: before?.loss ?? (mode === 'replace' && kind === 'file' && !isPattern(real) ? 'nothing' : undefined),
  });
  const parent = posix.dirname(real);
  if (kind === 'directory' && !files.entry(parent)) files.put(parent, { kind, contents: [] });
}

function nextContents(
  command: Command,
  real: string,
  { mode, content }: Required<Pick<Writing, 'mode' | 'content'>>,
): string[] {
  const { files } = command.fileSystem;
  const earlier = files.pendingWrite(real)?.contents ?? [];
  if (mode === 'create') return [''];
  if (mode !== 'append') return [...earlier, content];
  // What is on disk is judged on its own, so text added to it needs only to start on a line of its own.
  const onDisk = files.machine.entry(real) ? (files.machine.readText(real) ?? UNKNOWN) : '';
  const bases = earlier.length > 0 ? earlier : [onDisk === '' || onDisk.endsWith('\n') ? '' : UNKNOWN];
  return bases.map((base) => base + content);
}
