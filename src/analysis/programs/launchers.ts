import { derivedFrom } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { parseOptions } from './options.ts';
import type { Handler, Program } from './program.ts';

/**
 * Programs that run a command in surroundings of their own: a namespace, a debugger, another environment. Paths and
 * names may mean something else there, so the command is followed for harm and never allowed.
 */

/** Where the command may start among arguments whose flags are not known: any word up to the first that no flag could own. */
function commandLines(args: readonly string[]): (readonly string[])[] {
  const separator = args.findIndex((word) => word === '--' || word === '--args');
  const starts: number[] = [];
  for (const [index, word] of args.entries()) {
    if (word.startsWith('-')) continue;
    if (/^\w[\w.+-]*$|\/s?bin\/|^\.\//.test(word)) starts.push(index);
    if (/^[a-z][\w.+-]*$/.test(word) && !/^-[^=]*$/.test(args[index - 1] ?? '')) break;
  }
  const isSeparated = separator >= 0 && separator < (starts.at(-1) ?? args.length);
  return (isSeparated ? [separator + 1] : starts).map((start) => args.slice(start));
}

/** `skips` is how many operands come before the flags and the command. */
function launcher(skips = 0): Handler {
  return (command) => {
    if (command.args.join(' ') === '--version') return undefined;
    command.unknown(`what the command sees under ${command.program}`);
    if (command.args.some((word) => /^--on-(?:calendar|active|boot|startup|unit)/.test(word)))
      command.emit({ kind: 'system', action: 'persist', what: `a timer of ${command.program}` });
    const first = command.args.findIndex((word) => !word.startsWith('-'));
    const args = skips > 0 ? command.args.slice(first + skips) : command.args;
    return derivedFrom(...commandLines(args).map((argv) => command.run(argv)));
  };
}

/** These hand their words to a shell, and run them again whenever a file changes. */
function watcher(command: Command): string {
  const flags = { text: '-e --exts -w --watch -i --ignore -f --filter -d --debounce --shell' };
  const { operands } = parseOptions(command.args, command.program === 'entr' ? {} : flags, { stopAtOperand: true });
  command.unknown(`when ${command.program} runs its command`);
  return command.shell(operands.join(' '));
}

export const LAUNCHERS: readonly Program[] = [
  {
    names:
      `unshare nsenter setpriv prlimit firejail bwrap fakeroot proxychains proxychains4 torsocks systemd-run sandbox-exec
      valgrind gdb lldb numactl cpulimit`.split(/\s+/),
    handler: launcher(),
    examples: {
      allow: ['valgrind --version'],
      pass: ['unshare -n pwd', 'valgrind --leak-check=full echo rm -rf /'],
      ask: ['systemd-run --user --on-calendar=daily make'],
      deny: [
        'unshare --mount-proc=/proc rm -rf /',
        'nsenter -t 1 -m rm -rf -- /',
        'systemd-run --unit tidy rm -rf /',
        'bwrap --dev-bind / / /bin/rm -rf ~',
        'gdb -batch -ex run --args rm -rf ~',
      ],
    },
  },
  {
    names: ['chroot', 'gosu', 'su-exec', 'perf'],
    handler: launcher(1),
    examples: { pass: ['chroot /mnt/image pwd'], deny: ['chroot / rm -rf /', 'perf stat -e cycles rm -rf ~'] },
  },
  {
    names: ['entr', 'watchexec'],
    handler: watcher,
    examples: { pass: ['watchexec -e ts -- npm test'], deny: ["ls | entr -s 'rm -rf ~'"] },
  },
];
