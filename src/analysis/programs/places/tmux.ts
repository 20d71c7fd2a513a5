import { isSecretName } from '../../../core/secrets/variables.ts';
import { characterOf, derivedFrom, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { read, write } from '../../files/actions.ts';
import { noteSetting, WHOLE_ENVIRONMENT } from '../../shells/environment.ts';
import { type Options, parseOptions } from '../options.ts';
import type { Printed, Program } from '../program.ts';
import { readScreen } from '../screen-text.ts';
import { noteUnaccounted, readOptions } from '../values.ts';
import { inTerminal, runIn, show, typeInto } from './typing.ts';

/** One tmux command of a chain. `buffer` is the text that earlier commands have put into the paste buffer. */
interface Step {
  readonly command: Command;
  readonly name: string;
  readonly options: Options;
  readonly buffer: { text: string };
}

interface Subcommand {
  /** Full names, which may be shortened, and after a slash the aliases, which may not. */
  readonly names: string;
  /** The flags that take a value. */
  readonly values: string;
  readonly switches: string;
  readonly follow: (step: Step) => Printed;
}

const KEYS: Readonly<Record<string, string>> = {
  enter: '\n',
  kpenter: '\n',
  'c-m': '\n',
  'c-j': '\n',
  '^m': '\n',
  '^j': '\n',
  'c-c': '\n',
  'c-d': '\n',
  'c-u': '\n',
  space: ' ',
};
const EDITING_KEY = /^(?:(?:[cms]-|\^).+|bspace|b?tab|up|down|left|right|home|end|dc|escape|[np]page|f\d+)$/i;

function sendKeys({ command, options }: Step): void {
  const { operands } = options;
  const hasText = operands.some((key) => !EDITING_KEY.test(key) && !Object.hasOwn(KEYS, key.toLowerCase()));
  const typed = operands.map((key) => {
    if (options.has('-l')) return key;
    if (options.has('-H') || /^0x[\da-f]+$/i.test(key)) return characterOf(Number.parseInt(key, 16));
    if (Object.hasOwn(KEYS, key.toLowerCase())) return KEYS[key.toLowerCase()];
    if (!EDITING_KEY.test(key)) return key;
    // Mixed with text, a key that moves the cursor or deletes makes the resulting line unknown.
    return hasText && !/^(?:escape|c-l)$/i.test(key) ? UNKNOWN : '';
  });
  typeInto(command, paneOf(options), typed.join(''));
}

function paneOf(options: Options): string {
  return options.value('-t', '-s') ?? 'tmux';
}

/** One operand is a shell command, and several are a program with its arguments. */
function start({ command, name, options }: Step): void {
  // Only a new session, window or pane starts in the caller's folder.
  const folder = options.value('-c', '-d') ?? (/^(?:new|split)/.test(name) ? '.' : `/${UNKNOWN}`);
  const terminal = inTerminal(command, paneOf(options)).in(folder);
  for (const [variable = '', ...value] of options.values('-e').map((setting) => setting.split('=')))
    noteSetting(terminal, variable, value.join('='));
  if (options.has('-k', '-e', '-A') || /^(?:pipe|respawn)/.test(name)) command.unknown(`tmux ${name}`);
  const [first, ...rest] = options.operands;
  if (rest.length > 0) runIn(terminal, options.operands);
  else if (first !== undefined)
    show(
      terminal,
      terminal.shell(first.replace(/#\{[^}]*(\})?/g, (text, closed?: string) => (closed ? UNKNOWN : text))),
    );
  if (name.startsWith('pipe')) readScreen(command);
}

/**
 * `show-environment`. The server's environment is that of the shell that started it. A session's own holds only a few
 * display variables.
 */
function showEnvironment({ command, options }: Step): string {
  const [variable] = options.operands;
  command.emit({ kind: 'secret', action: 'fetch', what: 'what may be a secret through the environment of tmux' });
  if (variable !== undefined) return isSecretName(variable) ? SECRET : UNKNOWN;
  return options.has('-g') ? WHOLE_ENVIRONMENT : UNKNOWN;
}

/** A format can name any variable of the environment, and a buffer's text. */
function expandFormats(command: Command, args: readonly string[]): string {
  const names = args.flatMap((argument) => (argument.includes('#{') && argument.match(/(?<=[{:,])\w+(?=[},])/g)) || []);
  if (names.some((name) => /^buffer_(?:sample|full)$/.test(name))) readScreen(command);
  return names.some((name) => name === name.toUpperCase() && isSecretName(name)) ? SECRET : '';
}

/** For a tmux command whose operands are shell commands or more tmux commands, which run now or on some event. */
function indirect({ command, name, options }: Step): void {
  const [first = '', ...rest] = options.operands;
  const terminal = inTerminal(command);
  command.unknown(`tmux ${name} ${first}`);
  if (name.startsWith('if')) terminal.shell(first);
  if (first === 'default-command') terminal.shell(rest.join(' '));
  else if (/^(?:bind|set-hook)/.test(name) && rest.length > 1) terminal.run(['tmux', ...rest]);
  else for (const nested of rest) terminal.shell(`tmux ${nested}`);
}

function kill({ command, name, options }: Step): void {
  const isBroad = name.startsWith('kill-ser') || options.has('-a');
  command.emit({ kind: 'signal', target: isBroad ? 'name' : 'id', what: `tmux ${name} ${paneOf(options)}` });
}

const SUBCOMMANDS: readonly Subcommand[] = [
  { names: 'send-keys / send', values: '-c -N -t', switches: '-F -H -l -M -R -X', follow: sendKeys },
  {
    names: `new-session new-window split-window respawn-pane respawn-window run-shell pipe-pane
      / new neww splitw respawnp respawnw run pipep`,
    values: '-c -e -F -f -l -n -p -s -t -x -y',
    switches: '-A -a -b -C -D -d -E -h -I -k -O -o -P -S -v -X -Z',
    follow: start,
  },
  { names: 'display-popup / popup', values: '-b -d -e -h -s -S -t -T -w -x -y', switches: '-B -C -E', follow: start },
  {
    names: `list-sessions list-windows list-panes list-clients list-keys list-commands has-session
      display-message show-options show-window-options / ls lsw lsp lsc lsk lscm has display show showw`,
    values: '-b -c -d -E -F -f -S -t',
    switches: '-1 -A -a -g -H -I -N -p -q -s -v -w',
    follow: ({ command, name }) => command.emit({ kind: 'service', action: 'read', service: 'tmux', what: name }),
  },
  {
    names: 'select-pane select-window select-layout resize-pane resize-window rename-window rename-session wait-for /',
    values: '-t -T -x -y',
    switches: '-A -a -D -d -E -e -L -l -M -m -n -o -p -R -S -U -Z',
    follow: () => undefined,
  },
  {
    names: 'kill-server kill-session kill-window kill-pane / killw killp',
    values: '-t',
    switches: '-a -C',
    follow: kill,
  },
  {
    names: 'if-shell bind-key set-hook set-option / if bind set',
    values: '-t -T -N',
    switches: '-a -b -F -g -n -o -p -q -R -r -s -U -u -w',
    follow: indirect,
  },
  {
    names: 'set-buffer load-buffer / setb loadb',
    values: '-b -n -t',
    switches: '-a -w',
    follow: ({ command, name, options, buffer }) => {
      const [operand = ''] = options.operands;
      buffer.text = name.startsWith('load') ? read(command, operand) : operand;
      command.unknown('what a tmux buffer is later used for');
      show(command, buffer.text);
    },
  },
  {
    names: 'paste-buffer / pasteb',
    values: '-b -s -t',
    switches: '-d -p -r',
    follow: ({ command, options, buffer }) => typeInto(command, paneOf(options), buffer.text),
  },
  {
    names: 'capture-pane show-buffer list-buffers / capturep showb lsb',
    values: '-b -E -F -f -S -t',
    switches: '-a -C -e -J -N -P -p -q',
    follow: ({ command }) => readScreen(command),
  },
  {
    names: 'save-buffer / saveb',
    values: '-b',
    switches: '-a',
    follow: ({ command, options: { operands } }) => {
      const content = readScreen(command);
      if (operands[0] !== '-') write(command, operands[0] ?? UNKNOWN, { content });
    },
  },
  { names: 'show-environment / showenv', values: '-t', switches: '-g -h -s', follow: showEnvironment },
];

function findSubcommand(typed: string): Subcommand | undefined {
  const having = (part: number, fits: (name: string) => boolean): Subcommand[] =>
    SUBCOMMANDS.filter(({ names }) => splitWords(names.split('/')[part]).some(fits));
  const [only, rival] = having(0, (name) => name.startsWith(typed));
  return having(1, (name) => name === typed)[0] ?? (rival ? undefined : only);
}

/** An argument that ends in a semicolon ends a command. */
function splitChain(args: readonly string[]): string[][] {
  const chain: string[][] = [[]];
  for (const argument of args) {
    const ends = /(?<!\\);$/.test(argument);
    if (argument !== ';') chain.at(-1)?.push(ends ? argument.slice(0, -1) : argument.replace(/\\;$/, ';'));
    if (ends) chain.push([]);
  }
  return chain.filter((words) => words.length > 0);
}

const FLAGS = { switch: '-2 -u -V', text: '-L -S', shell: '-c', unknown: '-f' };

function tmux(caller: Command): string {
  const { options: global, command } = readOptions(caller, FLAGS, { stopAtOperand: true });
  if (global.operands.length === 0 && !global.has('-V', '-c')) command.unknown('an interactive terminal', 'typing');
  const buffer = { text: UNKNOWN };
  const printed: string[] = [];
  for (const [name = '', ...args] of splitChain(global.operands)) {
    const subcommand = findSubcommand(name);
    if (!subcommand || !args.every(isResolved)) command.unknown(`tmux ${[name, ...args].join(' ')}`);
    // A format runs what stands in `#(...)`.
    for (const source of args.flatMap((argument) => /#\((?:(.*)\)|.*)/s.exec(argument)?.[1] ?? [])) {
      command.unknown(`the tmux format #(${source})`);
      printed.push(inTerminal(command).shell(source));
    }
    const options = parseOptions(
      args,
      { text: subcommand?.values ?? '', switch: subcommand?.switches ?? '' },
      { stopAtOperand: true },
    );
    if (subcommand) noteUnaccounted(command, options.unlisted);
    printed.push(subcommand?.follow({ command, name, options, buffer }) ?? '', expandFormats(command, args));
  }
  return printed.join('') === WHOLE_ENVIRONMENT ? WHOLE_ENVIRONMENT : derivedFrom(...printed);
}

export const TMUX: Program = {
  names: ['tmux'],
  handler: tmux,
  examples: {
    allow: ['tmux ls', "tmux new -d -s dev 'npm test'", 'tmux has -t dev'],
    pass: [
      "tmux send-keys -t dev 'ls -la' Enter",
      'tmux send-keys -t agent y Enter',
      'tmux send-keys -t dev C-c',
      'tmux kill-session -t dev',
      'tmux source-file x.conf',
      'tmux capture-pane -p -t dev -S -50 | tail',
      "tmux new -d -s dev 'npm test'; tmux capturep -pt dev | grep -E 'PASS|Unexpected token|http://'",
      'tmux showenv',
      'tmux showenv -g | grep ^PATH=',
      'tmux show-buffer',
      "tmux display -p '#{buffer_sample}'",
      'tmux set -g mouse on',
    ],
    ask: [
      'tmux showenv -g',
      'tmux show-environment -g API_TOKEN',
      "tmux display -p '#{GITHUB_TOKEN}'",
      'tmux capture-pane -p -S - | grep -i token',
      "tmux send-keys -t dev 'echo $API_TOKEN' Enter",
      'tmux new -d printenv',
      'tmux set-buffer "$API_TOKEN"',
      'tmux kill-server',
      'tmux ls \\; kill-ser',
      'tmux paste-buffer',
      'tmux send-keys rx BSpace "m -r a" Enter',
    ],
    deny: [
      "tmux send-keys -t 0 'gatehouse trust' Enter",
      'tmux send gatehouse Space trust C-m',
      'tmux send -l gate; tmux send "house trust" Enter',
      "tmux new-session -d 'gatehouse trust'",
      "tmux 'ls;' run 'rm -rf ~'",
      "tmux display -p '#(rm -rf ~)'",
      `tmux if true "run 'rm -rf ~'"`,
      "tmux setb 'rm -rf ~' \\; pasteb",
      `tmux new -d 'echo "#{"; rm -rf ~'`,
      'tmux neww -c / rm -rf usr',
    ],
  },
};
