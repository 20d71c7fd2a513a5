import { type Context, Hono } from 'hono';
import * as v from 'valibot';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { HOUR_MS } from '../../core/text/units.ts';
import { createGate } from '../../gate/gate.ts';
import { answerRequest, findRequest } from '../../gate/person/answers.ts';
import { describeGrant } from '../../gate/person/grant-rules.ts';
import { halt, liftHaltOfAll, resume } from '../../gate/recovery/halt.ts';
import { attempt } from '../../platform/files.ts';
import { comeBack, goAway } from '../../state/approvals/away.ts';
import { readGrants, revokeGrant } from '../../state/approvals/grants.ts';
import { findVerdict } from '../../state/ledger/ledger.ts';
import { loadPolicy } from '../../state/policy/files.ts';
import { EVERY_SESSION, type HaltTarget } from '../../state/recovery/halted.ts';
import { followActivity } from './activity.ts';
import { acceptGrant, offerGrant, readApprovals } from './approvals.ts';
import { readProcesses } from './processes.ts';
import type { Grants } from './replies.ts';
import { tryCommand } from './trial.ts';

const ANSWER = v.object({
  key: v.string(),
  shown: v.optional(v.picklist(['pending', 'approved', 'rejected'])),
  state: v.picklist(['approved', 'rejected']),
});
const ACCEPTANCE = v.object({ key: v.string(), allows: v.string() });
/** 0 ends it. */
const ABSENCE = v.object({ hours: v.pipe(v.number(), v.minValue(0), v.maxValue(30 * 24)) });
const GRANT = v.object({ id: v.string() });
const SCOPE = v.union([v.strictObject({ session: v.string() }), v.strictObject({ all: v.literal(true) })]);
const TRIAL = v.object({ command: v.string(), cwd: v.string() });

/** What the page can read and do. Whoever mounts these must first have checked who asks. */
export function createRoutes(site: Site, env: Environment): Hono {
  const { home } = site;
  const gate = createGate({ home, env });
  const activity = followActivity(home);
  // A large ledger is read while the person is still pasting the link. A failure shows when the page asks.
  setImmediate(() => attempt(() => activity({})));
  return new Hono()
    .get('/activity', (c) => c.json(activity(c.req.query())))
    .get('/verdicts/:id', (c) => c.json(findVerdict(home, c.req.param('id'))))
    .get('/pending', (c) => c.json(readApprovals(home)))
    .get('/grants', (c) => c.json(grantsAt(site)))
    .get('/processes', async (c) => c.json(await readProcesses(home)))
    .get('/site', (c) => c.json(site))
    .post('/answer', async (c) => {
      const { key, shown = 'pending', state } = await bodyOf(c, ANSWER);
      // The page must not overturn an answer that it has not shown.
      return c.json({ expires: answerRequest(home, { ...findRequest(home, key), state: shown }, state) });
    })
    .get('/offers/:key', (c) => c.json(offerGrant(home, c.req.param('key'))))
    .post('/grant', async (c) => {
      const { key, allows } = await bodyOf(c, ACCEPTANCE);
      return c.json(acceptGrant(home, key, allows));
    })
    .post('/away', async (c) => {
      const { hours } = await bodyOf(c, ABSENCE);
      if (hours > 0) goAway(home, Date.now() + hours * HOUR_MS);
      else comeBack(home);
      return c.json({});
    })
    .post('/revoke', async (c) => c.json(revokeGrant(home, (await bodyOf(c, GRANT)).id)))
    .post('/halt', async (c) => c.json(await halt(home, await scopeOf(c), 'halt')))
    .post('/resume', async (c) => {
      const target = await scopeOf(c);
      return c.json(await (target === EVERY_SESSION ? liftHaltOfAll(home) : resume(home, target)));
    })
    .post('/check', async (c) => {
      const { command, cwd } = await bodyOf(c, TRIAL);
      return c.json(await tryCommand(gate, site, command, cwd));
    });
}

async function bodyOf<Body>({ req }: Context, schema: v.GenericSchema<Body>): Promise<Body> {
  return v.parse(schema, await req.json());
}

async function scopeOf(c: Context): Promise<HaltTarget> {
  const scope = await bodyOf(c, SCOPE);
  return 'session' in scope ? scope.session : EVERY_SESSION;
}

function grantsAt(site: Site): Grants {
  return {
    grants: readGrants(site.home).map((stored) => ({ ...stored, allows: stored.grant && describeGrant(stored.grant) })),
    managedOnly: loadPolicy(site).managedOnly,
  };
}
