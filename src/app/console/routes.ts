import { type Context, Hono } from 'hono';
import * as v from 'valibot';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import { createGate } from '../../gate/gate.ts';
import { answerRequest, caveatsOf, findRequest, pendingRequests } from '../../gate/person/answers.ts';
import { describeGrant } from '../../gate/person/grant-rules.ts';
import { halt, resume } from '../../gate/recovery/halt.ts';
import { attempt } from '../../platform/files.ts';
import { readGrants, revokeGrant } from '../../state/approvals/grants.ts';
import { idOf } from '../../state/approvals/requests.ts';
import { findVerdict } from '../../state/ledger/ledger.ts';
import { loadPolicy } from '../../state/policy/files.ts';
import { EVERY_SESSION, type HaltTarget } from '../../state/recovery/halted.ts';
import { followActivity } from './activity.ts';
import { readProcesses } from './processes.ts';
import type { Grants, Waiting } from './replies.ts';

const ANSWER = v.object({ key: v.string(), state: v.picklist(['approved', 'rejected']) });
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
    .get('/pending', (c) => c.json(waitingCalls(home)))
    .get('/grants', (c) => c.json(grantsAt(site)))
    .get('/processes', async (c) => c.json(await readProcesses(home)))
    .get('/site', (c) => c.json(site))
    .post('/answer', async (c) => {
      const { key, state } = await bodyOf(c, ANSWER);
      // The page shows only calls that wait, so it must not overturn an answer that was given elsewhere since.
      return c.json({ expires: answerRequest(home, { ...findRequest(home, key), state: 'pending' }, state) });
    })
    .post('/revoke', async (c) => c.json(revokeGrant(home, (await bodyOf(c, GRANT)).id)))
    .post('/halt', async (c) => c.json(await halt(home, await scopeOf(c), 'halt')))
    .post('/resume', async (c) => c.json(await resume(home, await scopeOf(c))))
    .post('/check', async (c) => {
      const { command, cwd } = await bodyOf(c, TRIAL);
      return c.json(await gate.check({ tool: 'Bash', input: { command }, cwd }));
    });
}

async function bodyOf<Body>({ req }: Context, schema: v.GenericSchema<Body>): Promise<Body> {
  return v.parse(schema, await req.json());
}

async function scopeOf(c: Context): Promise<HaltTarget> {
  const scope = await bodyOf(c, SCOPE);
  return 'session' in scope ? scope.session : EVERY_SESSION;
}

function waitingCalls(home: string): Waiting[] {
  return pendingRequests(home).map((request) => {
    const { key, record, input, confirms } = request;
    return { id: idOf(key), key, record, input, confirms, caveats: caveatsOf(home, request) };
  });
}

function grantsAt(site: Site): Grants {
  return {
    grants: readGrants(site.home).map((stored) => ({ ...stored, allows: stored.grant && describeGrant(stored.grant) })),
    managedOnly: loadPolicy(site).managedOnly,
  };
}
