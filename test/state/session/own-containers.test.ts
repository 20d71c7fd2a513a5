import { describe, expect, test } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { hookHome } from '../../support/hook.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const ID = '3f'.repeat(32);
const RUN = 'docker run -d --name pg postgres';
const CONFLICT =
  'docker: Error response from daemon: Conflict. The container name "/pg" is already in use by container';
const COMPOSE =
  'services:\n  db: { image: postgres }\n  web: { image: nginx }\nvolumes:\n  data:\n  shared: { external: true }\n';
const NEW_CONTAINERS = ` Network project_default  Created
 Container project-db-1  Created
 Container project-web-1  Created
 Container project-db-1  Started
`;
const NEW_PROJECT = ` Volume "project_data"  Created\n${NEW_CONTAINERS}`;

/** No engine runs: a call's result is what a host would report. */
function session() {
  const scratch = scratchHome({ 'project/compose.yaml': COMPOSE, 'project/other/compose.yaml': COMPOSE });
  const gate = createGate({ home: scratch.home });
  const callOf = (command: string) => ({ tool: 'Bash', input: { command }, cwd: scratch.project });
  async function decide(command: string, id = 'mine') {
    let asked = false;
    const ask = async () => {
      asked = true;
      return true;
    };
    const { verdict } = await gate.decide(callOf(command), { host: 'library', session: id, asking: 'none', ask });
    return asked ? 'ask' : verdict.decision;
  }
  async function run(command: string, stdout: string, succeeded?: boolean) {
    await decide(command);
    await gate.observe(
      { kind: 'result', call: callOf(command), result: { stdout }, succeeded },
      { host: 'library', session: 'mine' },
    );
  }
  return { ...scratch, decide, run };
}

describe('a container is the session’s once a result proves that it was created', () => {
  test.each([
    ['allow', RUN, `${ID}\n`, undefined],
    [
      'allow',
      `cd other\ndocker rm -f pg >/dev/null 2>&1 || true\n${RUN}\nsleep 3; docker exec pg pg_isready`,
      ID,
      undefined,
    ],
    ['allow', 'docker create --name=pg postgres', ID, undefined],
    ['allow', `# a database\nnpm test; ${RUN} >/dev/null &&\n  docker logs pg`, '', true],
    ['allow', 'docker run --name pg postgres true', '', true],
    ['ask', RUN, `${CONFLICT} "${ID}".`, undefined],
    ['ask', RUN, 'Cannot connect to the Docker daemon', undefined],
    ['ask', `${RUN} 2>/dev/null || true`, '', true],
    ['ask', `${RUN} 2>/dev/null; sleep 1`, '', true],
    ['ask', `${RUN} 2>&1 | tail -0`, '', true],
    ['ask', `${RUN} &`, '', true],
    ['ask', `true || ${RUN}`, '', true],
    ['ask', 'test -f a && name=pg || name=cache; docker run -d --name $name postgres', '', true],
    ['ask', `! ${RUN}`, '', true],
    ['ask', `exit 0; ${RUN}`, '', true],
    ['ask', `if false; then ${RUN}; fi`, '', true],
    ['ask', `f() { ${RUN} || true; }; f`, '', true],
    ['ask', `sh -c '${RUN} || true'`, '', true],
    ['ask', `${RUN} 2>/dev/null; echo ${ID}`, ID, true],
    ['ask', `${RUN} 2>/dev/null; docker inspect -f '{{.Id}}' pg`, ID, true],
    ['ask', `${RUN} 2>/dev/null; head -1 < ids.txt`, ID, true],
    ['ask', `${RUN} 2>/dev/null; docker run -d alpine`, ID, true],
    ['ask', `${RUN}; docker rm -f pg`, ID, true],
    ['ask', 'docker run -d --name pg --volumes-from db postgres', ID, true],
    ['ask', 'docker --context ci run -d --name pg postgres', ID, true],
    ['ask', 'podman run -d --name pg postgres', ID, true],
    ['ask', `ssh web-1 ${RUN}`, ID, true],
  ])('%s after %s', async (decision, command, stdout, succeeded) => {
    const { run, decide } = session();
    await run(command, stdout, succeeded);
    expect(await decide('docker rm -f pg')).toBe(decision);
  });

  test('a call that has only gone ahead proves nothing, nor does another session’s', async () => {
    const { run, decide } = session();
    await decide(RUN);
    expect(await decide('docker rm -f pg')).toBe('ask');
    await run(RUN, ID);
    expect(await decide('docker rm -f pg', 'other')).toBe('ask');
  });

  test.each([
    ['PostToolUse', { tool_response: { stdout: '', interrupted: false } }, true],
    ['PostToolUse', { tool_response: { stdout: '', interrupted: false, backgroundTaskId: 'b1' } }, false],
    ['PostToolUseFailure', { error: 'Exit code 125' }, false],
  ])('Claude Code’s %s with %j', (event, fields, isOwn) => {
    const { hook, bash } = hookHome();
    hook(bash(`${RUN} >/dev/null`));
    hook(bash(`${RUN} >/dev/null`, { hook_event_name: event, ...fields }));
    expect(hook(bash('docker rm -f pg')).decision === 'allow').toBe(isOwn);
  });
});

test.each([
  ['allow', 'docker stop -t 1 pg && docker container rm -v pg'],
  ['allow', `docker kill ${ID.slice(0, 12)}`],
  ['pass', 'docker stop db'],
  ['pass', 'docker run -d --name cache redis && docker rm -f cache'],
  ['pass', 'id=$(docker run -d redis); docker logs $id; docker rm -f "$id"'],
  ['ask', 'id=$(docker run redis); docker rm -f "$id"'],
  ['ask', 'docker run -d --name cache redis; docker rm -f cache'],
  ['ask', 'f() { docker run -d --name cache redis || true; }; f && docker rm -f cache'],
  ['ask', 'docker rm -f pg db'],
  ['ask', 'docker rm -f 3f'],
  ['ask', 'docker rm -f pg $(docker ps -aq)'],
  ['ask', 'docker rename pg old; docker rename db pg; docker rm -f pg'],
  ['ask', 'docker context use ci; docker rm -f pg'],
  ['ask', 'DOCKER_CONTEXT=ci docker rm -f pg'],
  ['ask', 'docker volume rm pg'],
])('%s: %s', async (decision, command) => {
  const { run, decide } = session();
  await run(RUN, ID);
  expect(await decide(command)).toBe(decision);
});

test.each([
  ['allow', RUN, 'docker stop pg'],
  ['ask', RUN, 'docker rm -f pg'],
  ['ask', RUN, `docker rm -f ${ID}`],
  ['ask', RUN, 'docker container prune -f'],
  ['ask', 'docker run -d --rm --name pg postgres', 'docker stop pg'],
])('a name that is free again is anybody’s: %s after %s and %s', async (decision, creating, ending) => {
  const { run, decide } = session();
  await run(creating, ID);
  await run(ending, 'pg');
  expect(await decide('docker rm -f pg')).toBe(decision);
});

describe('a Compose project', () => {
  test.each([
    ['allow', NEW_PROJECT, 'docker compose down -v --remove-orphans'],
    ['allow', NEW_PROJECT, 'docker-compose stop db'],
    ['allow', NEW_CONTAINERS, 'docker compose down'],
    ['allow', NEW_CONTAINERS, 'docker compose rm -fs db'],
    ['ask', NEW_CONTAINERS, 'docker compose down -v'],
    ['pass', ' Container project-db-1  Running\n Container project-web-1  Running', 'docker compose down'],
    ['ask', NEW_PROJECT.replace('web-1  Created', 'web-1  Started'), 'docker compose rm -fs'],
    ['ask', NEW_PROJECT.replace(/.*web.*/, ''), 'docker compose down -v'],
    ['ask', NEW_PROJECT, 'docker compose -p shop down -v'],
    ['ask', NEW_PROJECT, 'COMPOSE_PROJECT_NAME=shop docker compose down -v'],
    ['ask', NEW_PROJECT, 'cd other && docker compose down -v'],
    ['ask', NEW_PROJECT, "echo 'name: shop' >> compose.yaml; docker compose down -v"],
    ['pass', NEW_PROJECT, 'docker compose down --rmi all'],
  ])('%s after %j: %s', async (decision, stdout, command) => {
    const { run, decide } = session();
    await run('docker compose up -d', stdout);
    expect(await decide(command)).toBe(decision);
  });

  test('is another once its files have changed, or once it is down', async () => {
    const { run, decide, write } = session();
    await run('docker compose -f compose.yaml up -d', NEW_PROJECT);
    write('project/.env', 'COMPOSE_PROJECT_NAME=shop\n');
    expect(await decide('docker compose -f compose.yaml rm')).toBe('ask');
    write('project/.env', 'PORT=1\n');
    await run('docker compose -f compose.yaml up -d', NEW_PROJECT);
    expect(await decide('docker compose -f compose.yaml down -v')).toBe('allow');
    expect(await decide('docker compose -f compose.yaml down -v')).toBe('ask');
  });

  test('is not made the session’s by what another command prints', async () => {
    const { run, decide } = session();
    await run('docker compose up -d 2>/dev/null; cat notes.txt', NEW_PROJECT);
    expect(await decide('docker compose down -v')).toBe('ask');
  });
});
