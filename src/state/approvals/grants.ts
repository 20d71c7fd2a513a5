import defer * as crypto from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { findById } from '../../core/util/ids.ts';
import { attempt, namesIn } from '../../platform/files.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/** The store of grants: one file each, which never changes. */

const isTimestamp = (value: unknown): value is string =>
  is.string(value) && /^\d{4}-\d\d-\d\dT/.test(value) && !Number.isNaN(Date.parse(value));

const GRANT = is.strictObject({
  v: is.oneOf(1),
  id: is.string,
  time: is.string,
  /** A rule in Claude Code's syntax, or the program and host that a policy's `allow` entry would name. */
  subject: is.either(is.string, is.strictObject({ program: is.optional(is.string), host: is.optional(is.string) })),
  readOnly: is.boolean,
  /** Whether it also covers what reveals a secret. */
  secrets: is.boolean,
  scope: is.either(
    is.strictObject({ kind: is.oneOf('session'), session: is.string }),
    is.strictObject({ kind: is.oneOf('project'), project: is.string }),
    is.strictObject({ kind: is.oneOf('always') }),
  ),
  /** ISO 8601. */
  expires: is.optional(isTimestamp),
  note: is.optional(is.string),
});
export type Grant = is.TypeOf<typeof GRANT>;

const GRANT_FILE = jsonFile(GRANT, { maxBytes: LIMITS.policyBytes, ifDamaged: 'ignore' });

export interface StoredGrant {
  readonly id: string;
  readonly file: string;
  /** `undefined` if the file is damaged, or of a later version. It then allows nothing. */
  readonly grant: Grant | undefined;
}

const ID_BYTES = 4;
const FILE_NAME = /^(\w+)\.json$/;

export function newGrant(terms: Omit<Grant, 'v' | 'id' | 'time'>): Grant {
  return { v: 1, id: crypto.randomBytes(ID_BYTES).toString('hex'), time: new Date().toISOString(), ...terms };
}

export function grantFile(home: string, id: string): string {
  return join(locationsOf(home).grants, `${id}.json`);
}

/** Stores a grant, and drops those that have expired. */
export function addGrant(home: string, grant: Grant): void {
  GRANT_FILE.write(grantFile(home, grant.id), grant);
  for (const stored of storedGrants(home)) if (hasExpired(stored)) rmSync(stored.file, { force: true });
}

/** The grants that have not expired, oldest first. A store that cannot be read holds none. */
export function readGrants(home: string): StoredGrant[] {
  const time = ({ grant }: StoredGrant): string => grant?.time ?? '';
  return storedGrants(home)
    .filter((stored) => !hasExpired(stored))
    .sort((a, b) => time(a).localeCompare(time(b)));
}

/** Removes the one grant whose id starts with `typed`. It throws if there is none, or more than one. */
export function revokeGrant(home: string, typed: string): string {
  const found = findById(readGrants(home), typed, ({ id }) => id);
  if (!found) throw new Error(`No grant has the id "${typed}". "gatehouse grants" lists them.`);
  rmSync(found.file, { force: true });
  return found.id;
}

function hasExpired({ grant }: StoredGrant): boolean {
  return grant?.expires !== undefined && Date.parse(grant.expires) <= Date.now();
}

function storedGrants(home: string): StoredGrant[] {
  return (attempt(() => namesIn(locationsOf(home).grants)) ?? []).flatMap((name) => {
    const id = name.match(FILE_NAME)?.[1];
    if (!id) return [];
    const file = grantFile(home, id);
    return [{ id, file, grant: GRANT_FILE.read(file) }];
  });
}
