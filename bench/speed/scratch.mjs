import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PEER = 'cc-safety-net@2.4.5';
const BIN = fileURLToPath(new URL('../../dist/gatehouse.cjs', import.meta.url));
const HOST = fileURLToPath(new URL('host.mjs', import.meta.url));
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

export function readTraffic(file) {
  const lines = new TextDecoder().decode(readFileSync(file)).split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** So many items, spread evenly over a list. */
export function sample(items, count) {
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)]);
}

/** All that the benchmark makes. */
export class Scratch {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-bench-')));
  homes = [];

  home(name, options) {
    const home = new Home(join(this.root, name), options);
    this.homes.push(home);
    return home;
  }

  remove() {
    for (const home of this.homes) home.gatehouse('daemon', 'stop');
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Gives the folder of the peer's package. */
export function installPeer({ root }) {
  const prefix = join(root, 'peer-package');
  execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', PEER]);
  return join(prefix, 'node_modules', 'cc-safety-net');
}

/** A home with the hook installed, and a small project that stands for the workspace of every call. */
class Home {
  constructor(path, { git = true } = {}) {
    this.path = path;
    this.project = join(path, 'project');
    this.state = join(path, '.local/state/gatehouse');
    this.transcript = join(path, 'transcript.jsonl');
    this.env = { HOME: path, PATH, CLAUDE_PROJECT_DIR: this.project, CLAUDE_CODE_SESSION_ATTENDED: '1' };
    mkdirSync(this.project, { recursive: true });
    writeFileSync(join(this.project, 'README.md'), '# Project\n');
    writeFileSync(this.transcript, '');
    const commit = 'git init -qb work && git add . && git -c user.name=a -c user.email=a@example.com commit -qm Start';
    if (git) execFileSync('sh', ['-c', commit], { cwd: this.project, env: this.env });

    this.gatehouse('install', 'claude', '--yes');
    const { command, args } = JSON.parse(readFileSync(join(path, '.claude/settings.json'))).hooks.PreToolUse[0]
      .hooks[0];
    this.hook = [command, ...args.map((word) => word.replace('${CLAUDE_PROJECT_DIR}', () => this.project))];
  }

  gatehouse(...args) {
    return execFileSync(process.execPath, [BIN, ...args], { env: this.env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  }

  /** A call's input, with the paths of its own workspace and home replaced by these. */
  inputOf({ input, cwd, workspace = cwd, home = workspace }) {
    const inJson = (path) => JSON.stringify(path).slice(1, -1);
    const moved = (part) => part.replaceAll(inJson(home), () => this.path);
    return JSON.parse(JSON.stringify(input).split(inJson(workspace)).map(moved).join(this.project));
  }

  payload(call, session = 'bench') {
    return JSON.stringify({
      session_id: session,
      transcript_path: this.transcript,
      cwd: this.project,
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_name: call.tool,
      tool_input: this.inputOf(call),
    });
  }

  /** A command as it is started in this home, for each of some calls. */
  starting(words, calls) {
    return { words, cwd: this.project, env: this.env, payloads: calls.map((call) => this.payload(call)) };
  }
}

/** The median time of each of some `Home.starting`s, without their first `warmUp` calls. */
export function raceCommands(commands, warmUp) {
  return JSON.parse(execFileSync(process.execPath, [HOST], { input: JSON.stringify({ commands, warmUp }) }));
}
