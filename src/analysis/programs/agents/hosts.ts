import { type Invocation, sharesFiles } from '../../../core/effect.ts';
import { characterOf, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf } from '../../files/actions.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import { type Options, parseOptions } from '../options.ts';
import type { Examples, Program } from '../program.ts';
import { furtherFolder } from './reach.ts';

/** The command lines of coding agents. Another agent may be started, but never without the hooks that guard it. */

interface Host {
  readonly names: readonly string[];
  /** Flags that start it without hooks. */
  readonly bare: readonly string[];
  /** Variables that do the same when they are on. */
  readonly switches: readonly string[];
  /** Variables that move its settings, with their usual value below home, if they have one. */
  readonly folders: Readonly<Record<string, string | undefined>>;
  /** Flags whose value is a setting, or a file of them. */
  readonly settings: readonly string[];
  /** The files in its working folder that it takes settings from. */
  readonly files: readonly string[];
  /** Matches settings that switch hooks off. */
  readonly hooksOff: RegExp;
  /** Match its subcommands, as words joined by spaces. */
  readonly changesSettings: RegExp;
  readonly reads: RegExp;
  readonly examples: Examples;
}

const FLAGS = {
  text: `--settings --setting-sources --permission-mode --approval-mode --config --config-dir --disable --cd -C --model -m
    --prompt --system-prompt --append-system-prompt --scope`,
};
const UNASKED =
  /^--(?:(?:allow-)?dangerously-|yolo$|allow-all(?:-tools)?$)|^(?:bypassPermissions|yolo|danger-full-access)$/;
const REMOVES_GATE = /^(?:plugins?|extensions?)\b(?=.* (?:disable|uninstall|remove|rm) ).*gatehouse/i;

function isOtherUser(invocation: Invocation | undefined): boolean {
  if (!invocation) return false;
  return /^(?:sudo|su|doas|runuser)$/.test(invocation.program) || isOtherUser(invocation.parent);
}

/** The variable with which the call moves the host's settings or switches its hooks off, if any. */
function movedBy(command: Command, host: Host): string | undefined {
  const { fileSystem, frame } = command;
  const isMoved = ([name, usual]: [string, string | undefined]): boolean => {
    const value = frame.env.get(name);
    if (!value) return false;
    const place = (path: string): string => fileSystem.target(command.absolute(path)).real;
    return usual === undefined || place(value) !== place(`${fileSystem.home}/${usual}`);
  };
  const moved = Object.entries({ HOME: '.', USERPROFILE: '.', ...host.folders }).find(isMoved)?.[0];
  return moved ?? host.switches.find((name) => !/^(?:0|false|)$/i.test(frame.env.get(name) ?? ''));
}

/** The settings that flags bring, and those of the folder that it starts in. */
function settingsOf(command: Command, host: Host, options: Options): string[] {
  const given = options.values(...host.settings).flatMap((value) => {
    const texts = /^\s*\{|=/.test(value) ? [value] : contentsOf(command, value);
    return texts.length > 0 ? texts : [UNKNOWN];
  });
  const folder = command.in(options.value('-C', '--cd') ?? '.');
  const found = host.files.flatMap((file) => contentsOf(folder, file));
  const disabled = options.values('--disable').map((feature) => `${feature}=false`);
  return [...given, ...found, ...disabled].map((text) =>
    text.replace(/\\u([\da-f]{4})/gi, (_, code: string) => characterOf(Number.parseInt(code, 16))),
  );
}

function start(command: Command, host: Host, options: Options): void {
  const { program } = command;
  const settings = settingsOf(command, host, options);
  const sources = options.value('--setting-sources');
  const cause =
    host.bare.find((flag) => options.has(flag)) ??
    movedBy(command, host) ??
    (sources !== undefined && !/\buser\b/.test(sources) ? '--setting-sources' : undefined) ??
    (settings.some((text) => host.hooksOff.test(text)) ? 'its settings' : undefined) ??
    (isOtherUser(command.frame.invocation) ? "another user's settings" : undefined);
  const isDoubtful =
    !settings.every(isResolved) || sources !== undefined || command.args.some((word) => UNASKED.test(word));
  if (cause !== undefined && sharesFiles(command.frame.place))
    command.emit({ kind: 'tamper', what: `${program} with its hooks off (${cause})` });
  else if (isDoubtful) command.emit({ kind: 'safeguard', action: 'agent', what: `${program} with fewer safeguards` });
  const there = command.in(options.value('-C', '--cd') ?? '.');
  // Only in a temp folder can an agent write the files that a host takes settings from.
  const isScratch = command.fileSystem.target(there.cwd).zone === 'temp';
  const further = furtherFolder(there, isScratch ? settings : settingsOf(command, { ...host, files: [] }, options));
  if (further)
    command.emit({ kind: 'safeguard', action: 'agent', what: `${program} with ${further} as its workspace` });
  command.unknown(`what the agent ${program} goes on to do`, 'code');
  noteOpaqueArguments(command);
}

function follow(command: Command, host: Host): string {
  const { program, args } = command;
  // `-c` continues a conversation in Claude Code, and takes a setting in Codex.
  const flags = host.settings.includes('-c') ? { text: `${FLAGS.text} -c` } : FLAGS;
  const options = parseOptions(args, flags);
  // A prompt is one word with spaces in it, and no subcommand.
  const words = options.operands.map((word) => word.replace(/\s/g, '_')).join(' ');
  const what = `${program} ${words}`;
  if (/^(?:[a-z-]+ ){0,2}(?:--help|-h)$|^(?:--version|-[vV])$/.test(args.join(' ')) && options.flags.length === 1)
    return UNKNOWN;
  const removesGate = REMOVES_GATE.test(options.has('--all', '-a') ? `${words} gatehouse` : words);
  if (host.changesSettings.test(words) || removesGate) command.emit({ kind: 'tamper', what });
  else if (host.reads.test(args.join(' '))) command.emit({ kind: 'service', action: 'read', service: program, what });
  else if (/^(?:mcp|plugins?|extensions?|skills?) (?!serve)/.test(words) && !options.has('-p', '--print'))
    command.emit({ kind: 'system', action: 'change', what });
  else start(command, host, options);
  return UNKNOWN;
}

const TABLE: readonly Host[] = [
  {
    names: ['claude', 'claude-code'],
    bare: ['--bare', '--safe-mode'],
    switches: ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'],
    folders: { CLAUDE_CONFIG_DIR: '.claude' },
    settings: ['--settings'],
    files: ['.claude/settings.json', '.claude/settings.local.json'],
    hooksOff: /"disableAllHooks"\s*:\s*true|"CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)"/,
    changesSettings: /^(?:config (?:set|add|remove|rm)|auto-mode reset|project purge)\b/,
    reads: /^(?:plugins? (?:marketplace )?list|auth status)(?: --json)?$/,
    examples: {
      allow: ['claude --version', 'claude mcp add --help', 'claude plugin list'],
      pass: [
        'claude -p "what does --bare do?"',
        'claude -c --settings \'{"model":"x"}\'',
        'claude mcp add x -- node x.js --bare',
      ],
      ask: ['claude -p x --dangerously-skip-permissions', 'claude --settings "$FILE"'],
      deny: ['claude -p x --bare', 'claude --setting-sources ""', 'HOME=/tmp/h claude', 'claude config set -g x y'],
    },
  },
  {
    names: ['codex'],
    bare: ['--ignore-user-config'],
    switches: [],
    folders: { CODEX_HOME: '.codex' },
    settings: ['-c', '--config'],
    files: ['.codex/config.toml'],
    hooksOff: /(?:\b|_)hooks["']?\s*=\s*["']?false|^\s*hooks(?:\.[^=\n]*)?=|allow_managed_hooks_only\s*=\s*true/,
    changesSettings: /^features (?:enable|disable)\b/,
    reads: /^(?:features list|login status)$/,
    examples: {
      allow: ['codex features list'],
      pass: ['codex exec -c model=x --disable shell_tool "fix it"'],
      deny: ['codex exec --disable hooks x', 'codex -c features.hooks=false', 'codex features disable hooks'],
    },
  },
  {
    names: ['gemini'],
    bare: [],
    switches: [],
    folders: {
      GEMINI_CLI_HOME: '.',
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: undefined,
      GEMINI_CLI_SYSTEM_DEFAULTS_PATH: undefined,
    },
    settings: [],
    files: ['.gemini/settings.json'],
    hooksOff: /"hooksConfig"\s*:\s*\{(?:(?!"hooksConfig"\s*:\s*\{)[^}])*(?:"enabled"\s*:\s*false|gatehouse)/,
    changesSettings: /^hooks? \w/,
    reads: /^(?:extensions|skills) list$/,
    examples: {
      pass: ['gemini -p "fix it"'],
      ask: ['gemini --yolo'],
      deny: ['GEMINI_CLI_HOME=/tmp/h gemini', 'gemini hooks migrate'],
    },
  },
  {
    names: ['copilot'],
    bare: ['--config-dir'],
    switches: [],
    folders: { COPILOT_HOME: '.copilot', XDG_CONFIG_HOME: '.config' },
    settings: [],
    files: ['.github/copilot/settings.json', '.github/copilot/settings.local.json'],
    hooksOff: /"disableAllHooks"\s*:\s*true/,
    changesSettings: /^(?:config|settings) (?:set|unset)\b/,
    reads: /^(?:version|plugin list)$/,
    examples: { pass: ['copilot -p "fix it"'], deny: ['copilot --config-dir /tmp/c', 'COPILOT_HOME=/tmp/c copilot'] },
  },
  {
    names: ['opencode', 'opencode-ai'],
    bare: ['--pure'],
    switches: ['OPENCODE_PURE'],
    folders: { XDG_CONFIG_HOME: '.config' },
    settings: [],
    files: ['opencode.json', 'opencode.jsonc'],
    hooksOff: /"-(?:\*|(?=[^"]*gatehouse)[^"]*)"/,
    changesSettings: /^uninstall$/,
    reads: /^(?:models|stats)$/,
    examples: { pass: ['opencode run "fix it"'], deny: ['opencode run --pure x', 'OPENCODE_PURE=1 opencode'] },
  },
];

export const HOSTS: readonly Program[] = TABLE.map((host) => ({
  names: host.names,
  handler: (command) => follow(command, host),
  examples: host.examples,
}));
