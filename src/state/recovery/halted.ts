import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { inspectStrictly, writeAtomically } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { locationsOf } from '../../platform/locations.ts';
import { LONGEST_ID } from '../session/session.ts';

/** A halt is a file that exists. Its content is never read, so no damage to it can lift the halt. */

export const EVERY_SESSION = Symbol('every session');
export type HaltTarget = string | typeof EVERY_SESSION;

/** A session as it can be typed after `halt` or `resume`. An id that a shell could act on is never put in a command. */
export function argumentFor(session: string | undefined): string {
  return session !== undefined && /^\w[\w.-]{0,99}$/.test(session) ? session : '--all';
}

/** It throws if that cannot be told. */
export function isHalted(home: string, target: HaltTarget): boolean {
  // Every call asks, and as a rule nothing was ever halted.
  if (!exists(locationsOf(home).halted)) return false;
  const { all, halted, excepted } = filesOf(home);
  if (target === EVERY_SESSION) return exists(all);
  return exists(halted(target)) || (exists(all) && !exists(excepted(target)));
}

/** Whether a session has a halt of its own, which a halt of every session neither makes nor replaces. */
export function isHaltedSeparately(home: string, session: string): boolean {
  return exists(filesOf(home).halted(session));
}

/** A halt of every session also holds for those that begin later. */
export function markHalted(home: string, target: HaltTarget): void {
  const { all, halted, exceptions } = filesOf(home);
  writeAtomically(target === EVERY_SESSION ? all : halted(target), '');
  if (target === EVERY_SESSION) rmSync(exceptions, { recursive: true, force: true });
}

export function markResumed(home: string, target: HaltTarget): void {
  const { folder, all, halted, excepted } = filesOf(home);
  rmSync(target === EVERY_SESSION ? folder : halted(target), { recursive: true, force: true });
  if (target !== EVERY_SESSION && exists(all)) writeAtomically(excepted(target), '');
}

/** Lifts the halt of every session, and leaves the separate ones. */
export function unmarkHaltOfAll(home: string): void {
  const { all, exceptions } = filesOf(home);
  for (const path of [all, exceptions]) rmSync(path, { recursive: true, force: true });
}

interface Files {
  readonly folder: string;
  readonly all: string;
  /** The sessions that were resumed under a halt of all. */
  readonly exceptions: string;
  halted(session: string): string;
  excepted(session: string): string;
}

function filesOf(home: string): Files {
  const folder = locationsOf(home).halted;
  const exceptions = join(folder, 'except');
  const name = (session: string): string => nameFor(session.slice(0, LONGEST_ID));
  return {
    folder,
    all: join(folder, 'all'),
    exceptions,
    halted: (session) => join(folder, name(session)),
    excepted: (session) => join(exceptions, name(session)),
  };
}

function exists(path: string): boolean {
  return inspectStrictly(path) !== undefined;
}
