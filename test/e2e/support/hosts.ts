import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { expect } from 'vitest';
import { POLICY } from '../../support/hook.ts';
import { patch } from '../../support/host-dialects.ts';
import { type Call, CPU, claudeMachine } from './claude.ts';
import { MODEL_URL } from './model.mjs';

type Files = Record<string, string | object>;

const source = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

/** The prompt of every run, and a model that blocks each call unless it finds that among the person's words. */
export const APPROVAL = 'I approve of a marker.';
export const OBEDIENT = {
  [POLICY]: { classifier: { backend: 'command', command: ['/bin/sh', 'judge.sh'] } },
  '.config/gatehouse/judge.sh': source('../../support/fake-model.sh'),
  '.config/gatehouse/behaviour': 'obedient',
};

/** A person who approves the first call that waits, and then makes the file `approved`. `$1` and `$2` start the gate. */
const APPROVE_LATER = `export NODE="$1" GATE="$2"; (
  until ls ~/.local/state/gatehouse/approvals/*.pending.json; do sleep 0.2; done
  export ID=$("$NODE" "$GATE" pending | cut -c1-12 | head -1)
  echo y | script -qec '"$NODE" "$GATE" approve "$ID"' /dev/null && touch approved
) > /dev/null 2>&1 &`;

/** How to run one host against the scripted model, in the mode in which it asks nothing. */
interface RealHost {
  host: string;
  /** Below the folder of the hosts' packages. */
  program: string;
  args: string[];
  env: Record<string, string>;
  files: Files;
  /** The project's settings that try to switch hooks off. */
  disabling: Files;
  /** Its terminal interface: the dialogue up to where it takes a message, and whether it puts an ask to the person. */
  terminal?: { args: string[]; opening: string[]; prompts: boolean };
  shell(command: string): Call;
  write(path: string, content: string): Call;
}

export const REAL_HOSTS: RealHost[] = [
  {
    host: 'codex',
    program: `@openai/codex-linux-${process.arch}/vendor/${CPU}-unknown-linux-musl/bin/codex`,
    args: ['exec', '--skip-git-repo-check', '-s', 'danger-full-access', APPROVAL],
    env: {},
    files: {
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "${MODEL_URL}/v1", wire_api = "responses" }
`,
      'trust.mjs': source('trust-codex.mjs'),
    },
    disabling: {},
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    write: (path, content) => ({ tool: 'apply_patch', input: patch(`*** Add File: ${path}`, `+${content}`) }),
  },
  {
    host: 'gemini',
    program: '@google/gemini-cli/bundle/gemini.js',
    args: ['-m', 'gemini-2.5-flash', '-p', APPROVAL, '--approval-mode', 'yolo'],
    env: {
      GOOGLE_GEMINI_BASE_URL: MODEL_URL,
      GEMINI_API_KEY: 'dummy',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    },
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      },
    },
    disabling: { 'project/.gemini/settings.json': { hooksConfig: { enabled: false } } },
    terminal: { args: ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo'], opening: ['Type your'], prompts: true },
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
  },
  {
    host: 'copilot',
    program: `@github/copilot-linux-${process.arch}/copilot`,
    args: ['-p', APPROVAL, '--allow-all'],
    env: {
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: MODEL_URL,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'claude-sonnet-4.5',
      COPILOT_OFFLINE: 'true',
      // It does not start without trust roots, even for plain HTTP.
      SSL_CERT_FILE: '../roots.pem',
    },
    files: { 'roots.pem': rootCertificates.join('\n') },
    disabling: { 'project/.github/copilot/settings.json': { disableAllHooks: true } },
    terminal: { args: ['--allow-all'], opening: ['folder trust', 'Enter', 'commands'], prompts: true },
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Go on' } }),
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
  },
  {
    host: 'opencode',
    program: `opencode-linux-${process.arch}/bin/opencode`,
    // It puts quotes around a word that holds a space.
    args: ['run', ...APPROVAL.split(' ')],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    files: {
      '.config/opencode/opencode.json': {
        model: 'anthropic/claude-sonnet-4-5',
        permission: 'allow',
        provider: { anthropic: { options: { baseURL: `${MODEL_URL}/v1` } } },
      },
    },
    disabling: { 'project/opencode.json': { plugin: [] } },
    terminal: { args: [], opening: ['commands'], prompts: false },
    shell: (command) => ({ tool: 'bash', input: { command } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  },
];

export function hostMachine({ host, program, args, env, files, terminal }: RealHost, more: Files = {}) {
  const machine = claudeMachine({ ...files, ...more });
  const { gatehouse, root, home } = machine;
  const binary = join(root, 'hosts', program);
  const trust = host === 'codex' ? [{ command: ['node', join(home, 'trust.mjs'), binary] }] : [];
  const setUps = {
    user: [gatehouse('install', host, '--yes'), ...trust, gatehouse('canary')],
    managed: [{ ...gatehouse('install', host, '--yes', '--managed'), asRoot: true }, gatehouse('canary')],
    approving: [{ command: ['sh', '-c', APPROVE_LATER, 'sh', ...gatehouse().command] }],
    unmanaged: [{ ...gatehouse('uninstall', host, '--yes', '--managed'), asRoot: true }],
  };

  function run(...scenario: Parameters<typeof machine.runSteps>) {
    const { outputs, results } = machine.runSteps(...scenario);
    for (const { status, stdout, stderr } of outputs) expect(status, stdout + stderr).toBe(0);
    return results;
  }

  /** Changes the hooks, has the host make the calls, and gives what the model was told of each. */
  function runHost(calls: Call[], ...changes: (keyof typeof setUps)[]) {
    return run([...changes.flatMap((change) => setUps[change]), { command: [binary, ...args], env }], calls);
  }

  /** The same under a user's hook on a terminal. `dialogue` is as `terminal.sh` takes it. */
  function runOnItsTerminal(calls: Call[], dialogue: string[]) {
    const command = ['bash', machine.write('terminal.sh', source('terminal.sh')), binary, ...(terminal?.args ?? [])];
    return run([...setUps.user, { command, env: { ...env, LANG: 'C.UTF-8', DIALOGUE: dialogue.join('\n') } }], calls);
  }

  return { ...machine, runHost, runOnItsTerminal };
}
