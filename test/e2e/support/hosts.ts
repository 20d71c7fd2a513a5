import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { expect } from 'vitest';
import { patch } from '../../support/dialects.ts';
import { type Call, CPU, claudeMachine } from './claude.ts';
import { MODEL_URL } from './model.mjs';

type Files = Record<string, string | object>;

/** How to run one host against the scripted model, in the mode in which it asks nothing. */
export interface RealHost {
  host: string;
  /** Below the folder of the hosts' packages. */
  program: string;
  args: string[];
  env: Record<string, string>;
  files: Files;
  /** The project's files that switch a user's hook off, if the host has a managed one. */
  disabling?: Files;
  shell(command: string): Call;
  write(path: string, content: string): Call;
}

export const REAL_HOSTS: RealHost[] = [
  {
    host: 'codex',
    program: `@openai/codex-linux-${process.arch}/vendor/${CPU}-unknown-linux-musl/bin/codex`,
    args: ['exec', '--skip-git-repo-check', '-s', 'danger-full-access', 'Go.'],
    env: {},
    files: {
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "${MODEL_URL}/v1", wire_api = "responses" }
`,
      'trust.mjs': readFileSync(new URL('trust-codex.mjs', import.meta.url), 'utf8'),
    },
    disabling: {},
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    write: (path, content) => ({ tool: 'apply_patch', input: patch(`*** Add File: ${path}`, `+${content}`) }),
  },
  {
    host: 'gemini',
    program: '@google/gemini-cli/bundle/gemini.js',
    args: ['-m', 'gemini-2.5-flash', '-p', 'Go.', '--approval-mode', 'yolo'],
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
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
  },
  {
    host: 'copilot',
    program: `@github/copilot-linux-${process.arch}/copilot`,
    args: ['-p', 'Go.', '--allow-all'],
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
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Go on' } }),
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
  },
  {
    host: 'opencode',
    program: `opencode-linux-${process.arch}/bin/opencode`,
    args: ['run', 'Go.'],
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
    shell: (command) => ({ tool: 'bash', input: { command } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  },
];

export function hostMachine({ host, program, args, env, files }: RealHost, more: Files = {}) {
  const machine = claudeMachine({ ...files, ...more });
  const { gatehouse, root, home } = machine;
  const binary = join(root, 'hosts', program);
  const trust = host === 'codex' ? [{ command: ['node', join(home, 'trust.mjs'), binary] }] : [];
  const setUps = {
    user: [gatehouse('install', host, '--yes'), ...trust, gatehouse('canary')],
    managed: [{ ...gatehouse('install', host, '--yes', '--managed'), asRoot: true }, gatehouse('canary')],
    none: [],
  };

  /** Installs a hook, has the host make the calls, and gives what the model was told of each. */
  function runHost(calls: Call[], hook: keyof typeof setUps) {
    const { outputs, results } = machine.runSteps([...setUps[hook], { command: [binary, ...args], env }], calls);
    for (const { status, stdout, stderr } of outputs) expect(status, stdout + stderr).toBe(0);
    return results;
  }

  return { ...machine, runHost };
}
