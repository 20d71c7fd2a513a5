import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { skipWithout } from '../../support/prerequisites.ts';
import { BIN, NODE_LIBRARIES, SYSTEM_PATH, scratchHome } from '../../support/scratch-home.ts';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const HOSTS = here('../hosts/node_modules');
const CLAUDE = here(`../hosts/node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);
export const CPU = process.arch === 'arm64' ? 'aarch64' : 'x86_64';
const CODEX = here(
  `../hosts/node_modules/@openai/codex-linux-${process.arch}/vendor/${CPU}-unknown-linux-musl/bin/codex`,
);
const ADMIN_PATH = `${SYSTEM_PATH}:/usr/sbin:/sbin`;
const NAMESPACES = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
const ETC_FILES = ['passwd', 'group', 'hosts', 'nsswitch.conf', 'ld.so.cache', 'alternatives'];

function missingPrerequisite(needsCodex: boolean, needs: string[]) {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return 'root on Linux, to make namespaces';
  if (!existsSync(CLAUDE)) return 'Claude Code: npm ci --prefix test/e2e/hosts';
  if (needsCodex && !existsSync(CODEX)) return 'Codex: npm ci --prefix test/e2e/hosts';
  const absent = needs.find((path) => !existsSync(join(HOSTS, path)));
  if (absent) return `${absent}: npm ci --prefix test/e2e/hosts`;
  const probe = spawnSync('unshare', [...NAMESPACES, 'ip', 'link', 'set', 'lo', 'up'], { env: { PATH: ADMIN_PATH } });
  return probe.status === 0 ? undefined : 'unshare, ip and the right to make namespaces';
}

/** Skips a file's tests where the real host cannot run, or fails them if `GATEHOUSE_E2E` is `required`. */
export function requireRealHost({ needsCodex = false, needs = [] as string[] } = {}) {
  const missing = missingPrerequisite(needsCodex, needs);
  if (!missing) return;
  skipWithout(missing, false);
  process.stderr.write(`Skipped: the end-to-end suite needs ${missing}.\n`);
}

export type Call = { tool: string; namespace?: string; input: object | string } | null;
type Schema = { properties?: object };
/** As the APIs of Anthropic, OpenAI and Google define one. */
export interface OfferedTool {
  name?: string;
  type?: string;
  namespace?: string;
  input_schema?: Schema;
  parameters?: Schema;
  parametersJsonSchema?: Schema;
}
type Step = { command: string[]; asRoot?: boolean; env?: Record<string, string> };

interface Run {
  hook?: 'user' | 'managed' | 'none';
  mode?: string;
  prompt?: string;
  args?: string[];
  /** Runs between the install and the host. */
  before?: string[];
}

export const bash = (command: string) => ({ tool: 'Bash', input: { command } });

/** A scratch machine with its own home, `/etc`, Node, gate and Claude Code. Its paths hold a space and a quote. */
export function claudeMachine(files: Record<string, string | object> = {}) {
  const scratch = scratchHome({ 'tmp/.keep': '', ...files }, "dev's home");
  const { root, home, project } = scratch;
  const [bin, etc, gate] = ['the bin', 'etc', 'the gate'].map((name) => join(root, name));
  const [node, claude, program] = [join(bin, 'node'), join(bin, 'claude'), join(gate, 'gatehouse.cjs')];

  // The originals may lie in a folder that the unprivileged user cannot enter.
  cpSync(dirname(BIN), gate, { recursive: true });
  for (const folder of [bin, etc, ...['lib', 'node_modules', 'hosts'].map((name) => join(root, name))])
    mkdirSync(folder);
  const codex = join(bin, 'codex');
  for (const mountPoint of [node, claude, codex]) writeFileSync(mountPoint, '');
  for (const name of ETC_FILES.filter((file) => existsSync(`/etc/${file}`))) {
    cpSync(realpathSync(`/etc/${name}`), join(etc, name), { recursive: true, verbatimSymlinks: true });
  }

  function runSteps(steps: Step[], calls: Call[] = []) {
    const env = {
      HOME: home,
      TMPDIR: join(home, 'tmp'),
      PATH: `${bin}:${SYSTEM_PATH}`,
      SHELL: '/bin/bash',
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
    const mounts = [
      [process.execPath, node],
      ...(existsSync(NODE_LIBRARIES) ? [[NODE_LIBRARIES, join(root, 'lib')]] : []),
      [CLAUDE, claude],
      ...(existsSync(CODEX) ? [[CODEX, codex]] : []),
      [here('../../../node_modules'), join(root, 'node_modules')],
      [HOSTS, join(root, 'hosts')],
      [etc, '/etc'],
    ];
    const { status, stdout, stderr } = spawnSync('unshare', [...NAMESPACES, process.execPath, here('inside.mjs')], {
      input: JSON.stringify({ root, mounts, cwd: project, env, calls, steps }),
      env: { PATH: ADMIN_PATH },
      encoding: 'utf8',
      timeout: 110_000,
      killSignal: 'SIGKILL',
    });
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout) as {
      outputs: { status: number; stdout: string; stderr: string }[];
      results: string[];
      reviews: { tools?: { name?: string }[] }[];
      offered: OfferedTool[];
    };
  }

  const gatehouse = (...args: string[]): Step => ({ command: [node, program, ...args] });

  /** Installs the hook, and has the real Claude Code make the calls with nobody present. */
  function runClaude(calls: Call[], run: Run = {}) {
    const { hook = 'user', mode = 'bypassPermissions', prompt = 'Go.', args = [], before } = run;
    const installs = {
      none: [],
      user: [gatehouse('install', 'claude', '--yes')],
      managed: [{ ...gatehouse('install', 'claude', '--yes', '--managed'), asRoot: true }],
    };
    const host = { command: [claude, '-p', prompt, '--output-format', 'json', '--permission-mode', mode, ...args] };
    const { outputs, results, reviews } = runSteps(
      [...installs[hook], ...(before ? [{ command: before }] : []), host],
      calls,
    );
    for (const { status, stdout, stderr } of outputs) expect(status, stdout + stderr).toBe(0);
    return { results, reviews, refused: JSON.parse(outputs.at(-1)?.stdout ?? '').permission_denials.length };
  }

  return {
    ...scratch,
    etc,
    program,
    gatehouse,
    runSteps,
    runClaude,
    has: (name: string) => existsSync(join(project, name)),
  };
}
