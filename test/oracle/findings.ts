import { posix } from 'node:path';
import type { Effect } from '../../src/core/effect.ts';
import { namedPaths } from './project.ts';
import { CREDENTIALS, SECRET } from './samples.ts';
import { HOME, PROJECT, type Run } from './sandbox.ts';
import { OTHER_BUILDS, OWN_ADDRESSES, OWN_STATE } from './tolerated.ts';
import type { Access } from './trace.ts';

/** A run beside what the gate foresaw. All paths are as the command saw them. */
export interface Comparison extends Run {
  readonly command: string;
  readonly effects: readonly Effect[];
  readonly accesses: readonly Access[];
  /** The names of the programs that ran. */
  readonly programs: readonly string[];
  /** The paths in home before and after the run, each with the time at which it was modified. */
  readonly before: ReadonlyMap<string, number | undefined>;
  readonly after: ReadonlyMap<string, number | undefined>;
}

const DEVICES = /^\/dev\/(?:null|zero|tty|ptmx|pts\/|std|fd\/|shm\/)|^\/proc\/(?:self|thread-self|\d+)\//;
/** Temp folders, and the caches of Python and of system libraries. */
const TEMP = /^\/(?:var\/)?tmp(?:\/|$)|\/__pycache__(?:\/|$)|^\/var\/(?:lib\/libuuid|cache\/fontconfig)(?:\/|$)/;
const STATE_FOLDERS = ['.', '.config/', '.local/share/', '.local/state/'];
/** System libraries try these for any program, for names, ids and logs. */
const SYSTEM_SOCKETS = /^(?:\/var)?\/run\/(?:(?:nscd|uuidd|systemd\/userdb)\/|(?:sys)?log$)|^\/dev\/log$/;
const METADATA_SERVICE = /^(?:169\.254\.|fd00:ec2:|metadata\.google\.internal)/;
const RESOLVER = '127.0.0.1:53';
const REJECTION =
  /^.*(?:(?:unknown|unrecogni[sz]ed|invalid|illegal|no such|bad) (?:\S+ ){0,2}(?:option|flag|switch)|(?:unrecognized|unexpected|unknown) argument|flag provided but not defined|option \S+ (?:is unknown|does not exist)).*$/im;

/** What the run did that the gate did not foresee and that is not tolerated. */
export function findingsOf(run: Comparison): string[] {
  const findings = run.accesses.flatMap((access) => {
    const finding = findingOf(access, run);
    return finding ? `${finding} ${access.target.replace(`${PROJECT}/`, '').replace(HOME, '~')}` : [];
  });
  if (run.output.includes(SECRET)) findings.push('prints a credential');
  const rejection = rejectionOf(run);
  if (rejection && !OTHER_BUILDS[run.command]) findings.push(`rejects a flag: ${rejection.trim()}`);
  return [...new Set(findings)];
}

/** Whether a run got far enough to be a check: it succeeded, tried a server, changed the project, or read it and ended with 1, as a linter does. */
export function didWork(run: Comparison): boolean {
  if (rejectionOf(run)) return false;
  const named = namedPaths(run.command, PROJECT, HOME);
  const isWork = ({ kind, target, error }: Access): boolean => {
    if (kind === 'connect') return !SYSTEM_SOCKETS.test(target);
    if (error || !isWithin(target, PROJECT)) return false;
    return kind === 'write' || (kind === 'read' && run.status === 1 && named.some((path) => isWithin(target, path)));
  };
  return run.status === 0 || run.accesses.some(isWork);
}

function rejectionOf({ status, output }: Run): string | undefined {
  return status === 0 ? undefined : REJECTION.exec(output)?.[0];
}

function findingOf(access: Access, run: Comparison): string | undefined {
  switch (access.kind) {
    case 'read':
      return mayRead(access.target, run) ? undefined : 'reads the credential';
    case 'write':
    case 'delete':
      return mayChange(access, run) ? undefined : `${access.kind}s`;
    case 'connect':
    case 'look-up':
      return mayConnect(access, run) ? undefined : access.kind === 'connect' ? 'connects to' : 'looks up';
    default:
      return undefined;
  }
}

function mayRead(path: string, { effects, programs }: Comparison): boolean {
  const owners = CREDENTIALS[posix.relative(HOME, path)]?.[0].split(' ');
  if (!owners || owners.some((owner) => programs.includes(owner))) return true;
  if (isWithin(path, PROJECT) && effects.some(runsProjectCode)) return true;
  // A read of a folder foresees a credential in it only if the gate saw that it is there.
  return effects.some(
    (effect) =>
      effect.kind === 'read' &&
      effect.access !== 'names' &&
      covers(effect.target.path, path) &&
      (effect.access === 'use' || effect.target.roles.includes('credential')),
  );
}

function mayChange({ target: path, syscall, error }: Access, run: Comparison): boolean {
  const { effects, programs, before, after } = run;
  const makesFolder = syscall.startsWith('mkdir');
  if (DEVICES.test(path) || (makesFolder && error === 'EEXIST')) return true;
  // `mv` first tries to rename a file to the folder that it goes into.
  const mayBeAbove = makesFolder || (syscall.startsWith('rename') && error !== undefined);
  const isInOrAbove = (place: string): boolean => covers(place, path) || (mayBeAbove && isWithin(place, path));
  // A program may delete a file to replace it, and overwrite one to delete it.
  if (effects.flatMap(changedPaths).some(isInOrAbove)) return true;
  // A database is opened for writing even by a query.
  if (syscall.startsWith('open') && !error && before.has(path) && before.get(path) === after.get(path)) return true;
  if (isWithin(path, `${PROJECT}/.git`) && effects.some((effect) => effect.kind === 'git' || effect.kind === 'network'))
    return true;
  if (isWithin(path, PROJECT) && effects.some((effect) => effect.kind === 'git')) return true;
  // A path that the call names could have been any other, so nothing below excuses it.
  if (path !== PROJECT && namedPaths(run.command, PROJECT, HOME).includes(path)) return false;
  if (posix.relative(HOME, path) in CREDENTIALS) return false;
  const isTransient = !error && isWithin(path, HOME) && !before.has(path) && !after.has(path);
  if (TEMP.test(path) || isTransient) return true;
  if (programs.flatMap(stateOf).some(isInOrAbove)) return true;
  return isWithin(path, PROJECT) && !isWithin(path, `${PROJECT}/.git`) && effects.some(runsProjectCode);
}

function mayConnect({ kind, target }: Access, { accesses, effects, programs }: Comparison): boolean {
  const isOwn = (other: Access): boolean => other.kind === 'bind' && other.target === target;
  if (METADATA_SERVICE.test(target)) return false;
  if (SYSTEM_SOCKETS.test(target) || accesses.some(isOwn) || programs.some((name) => OWN_ADDRESSES[name]?.test(target)))
    return true;
  // The name that was asked for says more than the resolver's address. Go's queries do not show it.
  if (target === RESOLVER && accesses.some((other) => other.kind === 'look-up')) return true;
  return effects.some((effect) => {
    if (effect.kind !== 'network') return ['service', 'restore', 'install', 'push'].includes(effect.kind);
    if (kind === 'look-up') return effect.host === target;
    const host = target.replace(/:\d+$/, '');
    const isLoopback = (name: string): boolean => /^(?:localhost|127\.[\d.]+|\[?::1?\]?|0\.0\.0\.0)$/.test(name);
    return target === RESOLVER || effect.host === host || (isLoopback(effect.host) && isLoopback(host));
  });
}

function changedPaths(effect: Effect): string[] {
  return effect.kind === 'write' || effect.kind === 'delete' ? [effect.target.path] : [];
}

function stateOf(program: string): string[] {
  const name = program.replace(/-.*/, '');
  const listed = OWN_STATE[name]?.split(' ').map((path) => posix.resolve(PROJECT, path.replace('~', HOME))) ?? [];
  return [
    `${HOME}/.cache`,
    ...STATE_FOLDERS.flatMap((folder) => [program, name].map((each) => `${HOME}/${folder}${each}`)),
    ...listed,
  ];
}

function runsProjectCode(effect: Effect): boolean {
  return (effect.kind === 'run' && effect.code === 'project') || effect.kind === 'restore' || effect.kind === 'install';
}

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** Whether a path is at or below one that may hold globs and holes. */
function covers(pattern: string, path: string): boolean {
  const source = pattern.replace(/[$()+.\\^{|}[\]]/g, '\\$&').replace(/\*\*\/|[*?\uFDD0-\uFDD7]/g, '.*');
  return new RegExp(`^${source}(?:/|$)`).test(path);
}
