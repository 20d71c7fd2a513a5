import * as v from 'valibot';

const GRANT = v.strictObject({
  v: v.literal(1),
  id: v.string(),
  time: v.string(),
  /** A rule in Claude Code's syntax, or the program and host that a policy's `allow` entry would name. */
  subject: v.union([v.string(), v.strictObject({ program: v.optional(v.string()), host: v.optional(v.string()) })]),
  readOnly: v.boolean(),
  /** Whether it also covers what reveals a secret. */
  secrets: v.boolean(),
  scope: v.variant('kind', [
    v.strictObject({ kind: v.literal('session'), session: v.string() }),
    v.strictObject({ kind: v.literal('project'), project: v.string() }),
    v.strictObject({ kind: v.literal('always') }),
  ]),
  /** ISO 8601. */
  expires: v.optional(v.pipe(v.string(), v.isoTimestamp())),
  note: v.optional(v.string()),
});
export type Grant = v.InferOutput<typeof GRANT>;

/** It throws if the value is no grant of this version. */
export function parseGrant(value: unknown): Grant {
  return v.parse(GRANT, value);
}
