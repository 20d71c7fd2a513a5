import { derivedFrom, isLiteral, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { print, write } from '../files/actions.ts';
import { noteSetting, WHOLE_ENVIRONMENT } from '../shells/environment.ts';
import type { Program } from './program.ts';
import { readOptions } from './values.ts';

/** Programs that run the rest of their command line. */

const STRACE_FLAGS = { switch: '-f -c -t -T -r -y -v -q', text: '-e -s', list: '-P', unknown: '-p -E -o' };

/** A trace quotes a program's arguments and what it reads, and in full its environment. */
function traceCalls(caller: Command): string {
  const { options, command } = readOptions(caller, STRACE_FLAGS, { stopAtOperand: true });
  const { effects } = command.analysis;
  const recording = effects.record();
  const printed = options.operands.length > 0 ? command.run(options.operands) : UNKNOWN;
  const inFull = options.has('-v') || options.values('-e').some((filter) => filter.startsWith('abbrev'));
  print(command, inFull ? SECRET : options.operands.join(' '));
  for (const effect of recording.effects())
    if (effect.kind === 'read' && effect.access === 'use') effects.add({ ...effect, access: 'content' });
  return printed;
}

/** Follows code that goes to the person's `SHELL` or login shell. */
function inOwnShell(command: Command, source: string): string {
  return command.shell(source, ['sh'], 'login');
}

function elevates(command: Command): void {
  command.emit({ kind: 'system', action: 'elevate', what: command.program });
}

/** Runs `NAME=value... command...`, and prints the environment if no command is left. */
function runWithSettings(command: Command, words: readonly string[]): string {
  const count = words.findIndex((word) => !/^[^=/]+=/.test(word) && word !== SECRET);
  let { env } = command.frame;
  for (const setting of count < 0 ? words : words.slice(0, count)) {
    const [name = '', value = ''] = setting.split(/=(.*)/s);
    if (!isLiteral(name) && name !== SECRET) command.unknown('which variable is set');
    noteSetting(command, name, value);
    env = env.with(name, value);
  }
  return count < 0 ? WHOLE_ENVIRONMENT : command.with({ env }).run(words.slice(count));
}

const ENV_FLAGS = {
  switch: '-i --ignore-environment -0 --null -v --debug --help --version',
  text: '-u --unset -S --split-string',
  folder: '-C --chdir',
};

function env(caller: Command): string {
  const { options, command } = readOptions(caller, ENV_FLAGS, { stopAtOperand: true });
  if (options.has('--help', '--version')) return UNKNOWN;
  const words = options.operands[0] === '-' ? options.operands.slice(1) : options.operands;
  const split = options.value('-S', '--split-string');
  if (split !== undefined) return command.shell(`env ${split.replaceAll('\\_', ' ')} "$@"`, ['env', ...words]);
  const kept = command.frame.env.withAll(options.values('-u', '--unset').map((name) => [name, '']));
  return runWithSettings(command.with({ env: kept }), words);
}

const SUDO_FLAGS = {
  switch:
    '-A -b -E -H -k -K -n -P -S -v -l -V -i -s -e --login --shell --edit --list --non-interactive --preserve-env --set-home --stdin',
  text: '-u --user -g --group -p --prompt -C -T -U',
  folder: '-D --chdir',
};

function sudo(caller: Command): string {
  const { options, command } = readOptions(caller, SUDO_FLAGS, { stopAtOperand: true });
  const { operands } = options;
  elevates(command);
  if (command.program === 'sudoedit' || options.has('-e', '--edit')) {
    for (const path of operands) write(command, path, { mode: 'edit' });
    return '';
  }
  if (options.has('-i', '-s', '--login', '--shell')) {
    if (operands.length === 0) return command.run(['sh']);
    // sudo escapes all but `$` before the shell reads the words. They are followed as typed too, for the harm that was meant.
    const escaped = operands.map((word) => word.replace(/[^\w$\P{ASCII}-]/gu, '\\$&') || "''");
    return derivedFrom(...[operands, escaped].map((words) => inOwnShell(command, words.join(' '))));
  }
  return operands.length > 0 ? runWithSettings(command, operands) : '';
}

const SU_FLAGS = { switch: '-l --login -m -p -P', text: '-u --user -g -G -s --shell -c --command' };

function su(caller: Command): string {
  const hasCommandLine = caller.args.some((argument) => argument === '-u' || argument === '--user');
  const { options, command } = readOptions(caller, SU_FLAGS, { stopAtOperand: hasCommandLine });
  const source = options.value('-c', '--command');
  elevates(command);
  return source === undefined ? command.run(hasCommandLine ? options.operands : ['sh']) : inOwnShell(command, source);
}

const FLOCK_FLAGS = {
  switch: '-s -x -e -u -n -o -F --shared --exclusive --nonblock --close',
  text: '-w --wait --timeout -E',
};
const SCRIPT_FLAGS = { switch: '-q -a -e -f -F -k --quiet --append --return --flush', text: '-c --command' };

function script(caller: Command): string {
  const takesSource = caller.args.some((argument) => /^-[qaef]*c$|^--command/.test(argument));
  const { options, command } = readOptions(caller, SCRIPT_FLAGS, { stopAtOperand: !takesSource });
  const [log = 'typescript', ...argv] = options.operands;
  const source = options.value('-c', '--command');
  const printed = source === undefined ? command.run(argv.length > 0 ? argv : ['sh']) : inOwnShell(command, source);
  write(command, log, { content: printed || UNKNOWN });
  return printed;
}

export const WRAPPERS: readonly Program[] = [
  {
    names: ['env'],
    handler: env,
    examples: {
      allow: ['env -u DEBUG LC_ALL=C cat README.md', 'env -i pwd', "env -S 'cat -n' README.md"],
      pass: ['env PATH=./bin:/usr/bin cat x', 'env --frobnicate pwd'],
      ask: ['env', 'env LD_PRELOAD=./x.so cat README.md', "env 'BASH_FUNC_cat%%=() { :; }' bash -c 'cat x'"],
      deny: ['env -C / rm -rf etc', "env -S 'rm -rf' /", 'env - A=1 /bin/rm -rf ~', 'env D=/ sh -c \'rm -rf "$D"\''],
    },
  },
  {
    names: ['sudo', 'sudoedit', 'doas', 'pkexec', 'run0'],
    handler: sudo,
    examples: {
      pass: ['sudo cat README.md'],
      deny: [
        'sudo -u root -- rm -rf /',
        "sudo -s 'rm -rf /'",
        'sudo -e ~/.claude/settings.json',
        'sudo A=1 cat /etc/shadow',
      ],
    },
  },
  {
    names: ['su', 'runuser'],
    handler: su,
    examples: { pass: ["su dev -c 'pwd'"], deny: ["su - root -c 'rm -rf /'", 'runuser -u dev -- rm -rf /'] },
  },
  {
    names: ['flock'],
    handler(caller) {
      const { options, command } = readOptions(caller, FLOCK_FLAGS, { stopAtOperand: true });
      const [lock = '', ...argv] = options.operands;
      if (argv.length === 0) return '';
      write(command, lock, { mode: 'create' });
      return argv[0] === '-c' || argv[0] === '--command' ? inOwnShell(command, argv[1] ?? '') : command.run(argv);
    },
    examples: { allow: ['flock -n /tmp/build.lock pwd', 'flock 9'], deny: ["flock /tmp/l -c 'rm -rf ~'"] },
  },
  {
    names: ['script'],
    handler: script,
    examples: {
      allow: ["script -qec 'pwd' /dev/null", 'script -q /dev/null cat README.md'],
      pass: ['script'],
      deny: ['script -q /dev/null rm -rf ~'],
    },
  },
  {
    names: ['strace', 'ltrace'],
    handler: traceCalls,
    examples: {
      allow: ['strace -f -e trace=openat ls', 'strace -c cat README.md'],
      pass: ['strace -p 4242'],
      ask: ['strace -v ls', 'strace test -n "$API_TOKEN"'],
      deny: ['strace -o /tmp/trace rm -rf /', "strace -s 999 sh -c '. ./.env'"],
    },
  },
];
