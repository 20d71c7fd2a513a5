import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { POLICY, SETTINGS } from '../../support/hook.ts';
import { maskingHome } from './support.ts';

async function replyTo(command: string, { files = {}, fields = {}, input = {} } = {}) {
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command, ...input }, ...fields };
  return (await maskingHome(files).send(call)).hookSpecificOutput;
}

test.each([
  'kubectl describe pod web db',
  'kubectl get pods; kubectl -n shop logs web --previous | tail',
  'kubectl diff -f web.yaml',
  'kubectl rollout history deploy/web --revision 2',
  'kubectl get kafka main -o yaml',
  'argocd app get shop',
  'aws cloudformation get-template --stack-name shop',
  'aws logs tail /shop',
  'gcloud compute instances describe web',
  'docker compose logs web',
  'heroku logs',
])('%s is allowed, and made to succeed so that its output can be masked', async (command) => {
  expect(await replyTo(command, { input: { timeout: 5 } })).toMatchObject({
    permissionDecision: 'allow',
    updatedInput: { command: expect.stringContaining(`${command}\n`), timeout: 5 },
  });
});

test.each([
  ['npm test', {}],
  ['kubectl get pods -o wide', {}],
  ['kubectl get pods -w', { fields: { tool_name: 'Monitor' } }],
  ['kubectl logs -f web', { input: { run_in_background: true } }],
  [
    'kubectl logs -f web',
    { fields: { tool_name: 'Monitor' }, files: { [POLICY]: { allow: [{ program: 'kubectl' }] } } },
  ],
])('%s is allowed as it is, with %j', async (command, options) => {
  const { permissionDecision, updatedInput } = await replyTo(command, options);
  expect([permissionDecision, updatedInput]).toEqual(['allow', undefined]);
});

test.each([
  ['kubectl logs -f web', { fields: { tool_name: 'Monitor' } }],
  ['kubectl logs web', { fields: { hook_event_name: 'PreSkillShellCommand' } }],
  ['kubectl logs web; exit 1', {}],
  ['set -e; kubectl diff -f web.yaml', {}],
  ['docker logs web', { files: { [SETTINGS]: { sandbox: { excludedCommands: ['docker *'] } } } }],
  ['docker logs web', { files: { [SETTINGS]: { hooks: { PreToolUse: [{ hooks: [{ command: 'wrap' }] }] } } } }],
])('%s is left to Claude Code, with %j', async (command, options) => {
  expect(await replyTo(command, options)).toBeUndefined();
});

test.each([
  ['kubectl logs 0', 'shown\n'],
  ['kubectl logs 3 # why', 'shown\nExit code 3\n'],
  ['kubectl logs 3 && echo more;', 'shown\nExit code 3\n'],
  ['kubectl logs 3 <<EOF\ntext\nEOF', 'shown\nExit code 3\n'],
])('a real shell ends %j well, and prints %j', async (command, stdout) => {
  const { updatedInput } = await replyTo(command);
  const script = `kubectl() { echo shown; return $2; }\n${updatedInput.command}`;
  expect(spawnSync('bash', ['-c', script], { encoding: 'utf8' })).toMatchObject({ status: 0, stdout });
});

test.each([
  [{ command: 'kubectl logs web' }, 'allow'],
  [{ command: 'npm test', mode: 'async' }, 'allow'],
  [{ command: 'kubectl logs web', mode: 'async' }, undefined],
  [{ command: 'docker compose logs -f web' }, undefined],
])('Copilot CLI gets for %j the decision %s', async (tool_input, decision) => {
  const reply = await maskingHome().send({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input }, 'copilot');
  expect(reply.hookSpecificOutput?.permissionDecision).toBe(decision);
});
