import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { deniedByGate, type Verdict } from '../../core/verdict.ts';
import { inspectStrictly, writeAtomically } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { locationsOf } from '../../platform/locations.ts';
import { LONGEST_ID, openSession } from '../session/session.ts';

/** A halt is a file that exists. Its content is never read, so no damage to it can lift the halt. */

export const EVERY_SESSION = Symbol('every session');
export type Scope = string | typeof EVERY_SESSION;

/** The verdict on every call of a halted session. It throws if that cannot be told. */
export function haltedVerdict(home: string, { session, workspace }: Call): Verdict | undefined {
  if (!exists(locationsOf(home).halted) || !isHalted(home, session ?? EVERY_SESSION)) return undefined;
  // A session that begins under a halt of all must be known, to be resumed on its own.
  if (session !== undefined) openSession(home, session, workspace);
  return deniedByGate({ kind: 'halted', isAll: isHalted(home, EVERY_SESSION), session: argumentFor(session) });
}

/** A session as it can be typed after `halt` or `resume`. An id that a shell could act on is never put in a command. */
export function argumentFor(session: string | undefined): string {
  return session !== undefined && /^\w[\w.-]{0,99}$/.test(session) ? session : '--all';
}

export function isHalted(home: string, scope: Scope): boolean {
  const { all, halted, excepted } = filesOf(home);
  if (scope === EVERY_SESSION) return exists(all);
  return exists(halted(scope)) || (exists(all) && !exists(excepted(scope)));
}

/** A halt of every session also holds for those that begin later. */
export function markHalted(home: string, scope: Scope): void {
  const { all, halted, exceptions } = filesOf(home);
  writeAtomically(scope === EVERY_SESSION ? all : halted(scope), '');
  if (scope === EVERY_SESSION) rmSync(exceptions, { recursive: true, force: true });
}

export function markResumed(home: string, scope: Scope): void {
  const { folder, all, halted, excepted } = filesOf(home);
  rmSync(scope === EVERY_SESSION ? folder : halted(scope), { recursive: true, force: true });
  if (scope !== EVERY_SESSION && exists(all)) writeAtomically(excepted(scope), '');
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
