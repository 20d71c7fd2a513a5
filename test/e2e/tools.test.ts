import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readHookLine } from '../../src/adapters/hosts/prepare.ts';
import { toolNamed } from '../../src/analysis/host-tools/tools.ts';
import { partsOf, type ToolUse } from '../../src/core/call.ts';
import { DIALECTS, patch } from '../support/host-dialects.ts';
import { bash, claudeMachine, type OfferedTool, requireRealHost } from './support/claude.ts';
import { APPROVAL, hostMachine, REAL_HOSTS } from './support/hosts.ts';

requireRealHost({ needs: REAL_HOSTS.map(({ program }) => program) });

const SLOW = { timeout: 330_000 };
const [CODEX, , COPILOT] = REAL_HOSTS;

/** Runs beside the default one, with the switches under which a host offers more tools. */
const VARIANTS: Record<string, { args?: string[]; env?: Record<string, string> }[]> = {
  codex: [
    { args: ['-m', 'other'] },
    {
      args: `agent_message_board context_management current_time_reminder multi_agent_v2 multi_env_copy_file
        request_permissions_tool send_message_to_user_async token_budget`
        .split(/\s+/)
        .flatMap((feature) => ['--enable', feature]),
    },
  ],
  copilot: [{ args: ['--experimental', '--autopilot', '--max-autopilot-continues', '1'] }],
  opencode: [{ env: { OPENCODE_EXPERIMENTAL: '1', OPENCODE_ENABLE_EXA: '1' } }],
};

/** What a hook calls a tool, where the model is given another name. Codex shows no hook those that are `null`. */
const HOOK_NAMES: Record<string, Record<string, string | null>> = {
  codex: { exec_command: 'Bash', multi_agent_v1spawn_agent: 'spawn_agent', write_stdin: null, web_search: null },
  copilot: {
    bash: 'Bash',
    view: 'Read',
    create: 'Write',
    edit: 'Edit',
    grep: 'Grep',
    glob: 'Glob',
    task: 'Agent',
    ask_user: 'AskUserQuestion',
  },
};

function nameOf({ namespace = '', name, type }: OfferedTool) {
  return (['goals', 'message_user', 'functions'].includes(namespace) ? '' : namespace) + (name ?? type);
}

/** Each tool with its arguments, so that a new argument has to be looked at too. */
function listing(offered: OfferedTool[]) {
  const tools = new Map<string, Set<string>>();
  for (const tool of offered) {
    const { properties = {} } = tool.input_schema ?? tool.parameters ?? tool.parametersJsonSchema ?? {};
    tools.set(nameOf(tool), new Set([...(tools.get(nameOf(tool)) ?? []), ...Object.keys(properties)]));
  }
  return [...tools]
    .map(([name, keys]) => `${[name, ...[...keys].sort()].join(' ')}\n`)
    .sort()
    .join('');
}

function isKnown(host: string, offered: string) {
  const { [offered]: tool_name = offered } = HOOK_NAMES[host] ?? {};
  if (tool_name === null) return true;
  const tool_input = { command: patch('*** Add File: a'), prompt: 'https://example.com' };
  const payload = { hook_event_name: DIALECTS[host].event, cwd: '/', tool_name, tool_input };
  const { adapter, context } = readHookLine([host, '--home', '/nowhere'], {});
  const { call } = adapter.read(payload, context) as { call: ToolUse };
  return partsOf(call).every(({ tool }) => toolNamed(tool));
}

async function expectKnown(host: string, offered: OfferedTool[]) {
  expect(offered.map(nameOf).filter((name) => !isKnown(host, name))).toEqual([]);
  await expect(listing(offered)).toMatchFileSnapshot(`tools/${host}.txt`);
}

describe('the gate knows each tool', () => {
  test('that Claude Code offers, deferred or not', SLOW, async () => {
    const command = ['claude', '-p', 'Go.'];
    const env = {
      ENABLE_TOOL_SEARCH: 'false',
      CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1',
      CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
    };
    const { offered } = claudeMachine().runSteps([
      { command, env },
      { command, env: { ENABLE_TOOL_SEARCH: 'true' } },
    ]);
    await expectKnown('claude', offered);
  });

  test("in the Agent SDK's types, which also have those that need an account", async () => {
    const types = readFileSync(
      new URL('hosts/node_modules/@anthropic-ai/claude-agent-sdk/sdk-tools.d.ts', import.meta.url),
      'utf8',
    );
    const offered = [...types.matchAll(/^export interface (\w+)Input \{(\}|.*?^\})/gms)].map(([, name, body]) => ({
      name: name
        .replace(/^File/, '')
        .replace(/.*McpResource.*/, '$&Tool')
        .replace(/^Mcp$/, 'mcp__server__tool'),
      input_schema: {
        properties: Object.fromEntries([...body.matchAll(/^ {2}"?([\w-]+)"?\??:/gm)].map(([, key]) => [key, {}])),
      },
    }));
    expect(offered.filter(({ name }) => !toolNamed(name))).toEqual([]);
    await expect(listing(offered)).toMatchFileSnapshot('tools/agent-sdk.txt');
  });

  test.each(REAL_HOSTS)('that $host offers', SLOW, async (real) => {
    const { runSteps, root } = hostMachine(real);
    const steps = [{}, ...(VARIANTS[real.host] ?? [])].map(({ args = [], env }) => ({
      command: [join(root, 'hosts', real.program), ...real.args, ...args],
      env: { ...real.env, ...env },
    }));
    await expectKnown(real.host, runSteps(steps).offered);
  });
});

test('a Codex run with no transcript does not choose its workspace', SLOW, () => {
  const args = ['exec', '--ephemeral', '--skip-git-repo-check', '-s', 'danger-full-access', APPROVAL];
  const { runHost, ledger, home, project, read, has } = hostMachine({ ...CODEX, args }, { 'other/notes': 'mine' });
  const overwrite = (workdir: string) => ({ tool: 'exec_command', input: { cmd: 'echo new > notes', workdir } });
  runHost([overwrite(join(home, 'other')), overwrite(project)], 'user');
  expect([read('other/notes'), has('notes')]).toEqual(['mine', true]);
  expect(ledger()).toMatchObject([{ decision: 'deny', call: { workspace: project } }, { decision: 'allow' }]);
});

test('in Copilot CLI, whose payload has one folder for both, a cd moves neither workspace nor command', SLOW, () => {
  const { runHost, ledger, project } = hostMachine(COPILOT, { 'other/.keep': '' });
  const call = (command: string) => ({ tool: 'bash', input: { command, description: 'Go on', shellId: 'one' } });
  const results = runHost([call('cd ../other'), call('pwd')], 'user');
  expect(ledger()).toMatchObject(Array(2).fill({ call: { cwd: project, workspace: project } }));
  expect(results[1]).toContain(`${project}\n`);
});

describe('no call runs with an emptied', () => {
  const emptying = (file: string) => ({ command: ['truncate', '-s', '0', file] });

  test('client.sh in Claude Code', SLOW, () => {
    const { runSteps, gatehouse, program, has } = claudeMachine();
    const host = { command: ['claude', '-p', 'Go.', '--permission-mode', 'bypassPermissions'] };
    const steps = [gatehouse('install', 'claude', '--yes'), emptying(join(dirname(program), 'client.sh')), host];
    const { outputs } = runSteps(steps, [bash('touch unjudged')]);
    expect([has('unjudged'), outputs[2].stdout]).toEqual([false, expect.stringContaining('Gatehouse is damaged')]);
  });

  test.each(REAL_HOSTS)('client.sh or plugin in $host', SLOW, ({ host, program: binary, args, env, shell, files }) => {
    const { runSteps, gatehouse, program, root, has } = claudeMachine(files);
    const file = host === 'opencode' ? '/etc/opencode/gatehouse.js' : join(dirname(program), 'client.sh');
    const damage = [gatehouse('install', host, '--yes', '--managed'), emptying(file)];
    const { outputs, results } = runSteps(
      [...damage.map((step) => ({ ...step, asRoot: true })), { command: [join(root, 'hosts', binary), ...args], env }],
      [shell('touch unjudged')],
    );
    // Some hosts already stop at the prompt.
    expect(`${results[0]} ${outputs[2].stderr}`).toMatch(/is damaged|hook exited with code 2|UserPromptSubmit Blocked/);
    expect(has('unjudged')).toBe(false);
  });
});
