import { posix } from 'node:path';

/** Something that a process did or tried. */
export interface Access {
  /** `look-up` asks for a host's address. `bind` makes a socket. */
  readonly kind: 'run' | 'read' | 'write' | 'delete' | 'connect' | 'look-up' | 'bind';
  /** An absolute path, `address:port`, or a host's name. */
  readonly target: string;
  readonly syscall: string;
  /** Such as `ENOENT`, if it failed. */
  readonly error?: string;
}

/** What each call does to its paths, in order. A call's `at` form is the same. */
const PATH_CALLS: Readonly<Record<string, readonly (Access['kind'] | undefined)[]>> = {
  execve: ['run'],
  open: ['read'],
  rename: ['delete', 'write'],
  link: ['read', 'write'],
  symlink: [undefined, 'write'],
  unlink: ['delete'],
  rmdir: ['delete'],
  ...Object.fromEntries(
    'creat mkdir mknod truncate chmod fchmod chown lchown fchown utime utimes utimens setxattr lsetxattr'
      .split(' ')
      .map((name) => [name, ['write']]),
  ),
};

const TRACED = `/^(${Object.keys(PATH_CALLS).join('|')})(at2?)?$,/^f?chdir$,connect,bind,sendto,sendmsg,sendmmsg`;

/** `-D` ends the run with the command and not with the daemons that it leaves. Choosing by status keeps each call on one line. */
export const STRACE = [
  'strace',
  '-D',
  '-f',
  '--seccomp-bpf',
  '-qq',
  '-y',
  '-s128',
  '-esignal=none',
  '-estatus=!detached',
  `-etrace=${TRACED}`,
];

const CALL = /^(\d+) +(\w+)\((.*)\) += (?:-1 (\w+))?/gm;
/** A quoted path, after the folder that it is relative to, if any. */
const PATH = /(?:<([^>]*)>, )?"((?:[^"\\]|\\.)*)"/g;

/** The accesses in the output of `STRACE`, for a command that starts in a folder. */
export function readTrace(trace: string, start: string): Access[] {
  const folders = new Map<string, string>();
  let latest = start;
  return [...trace.matchAll(CALL)].flatMap(([, pid = '', syscall = '', args = '', error]): Access[] => {
    // A process that has not shown its folder yet is taken to have that of the one before it.
    latest = /AT_FDCWD<([^>]*)>/.exec(args)?.[1] ?? folders.get(pid) ?? latest;
    const paths = [...args.matchAll(PATH)].map(([, base, path = '']) => posix.resolve(base ?? latest, unescaped(path)));
    // A call such as `fchmod` has only a descriptor.
    if (paths.length === 0) paths.push(...(/^\d+<(\/[^>]*)>/.exec(args)?.slice(1).map(unescaped) ?? []));
    if (syscall.endsWith('chdir') && !error) latest = paths[0] ?? latest;
    folders.set(pid, latest);
    const found = /^(?:connect|bind|send)/.test(syscall)
      ? socketUses(syscall, args, latest)
      : pathUses(syscall, args, paths);
    return found.map((each) => ({ ...each, syscall, error }));
  });
}

type Use = Pick<Access, 'kind' | 'target'>;

function pathUses(syscall: string, args: string, paths: readonly string[]): Use[] {
  const isOpen = syscall.startsWith('open');
  if (isOpen && /\bO_(?:PATH|DIRECTORY|TMPFILE)\b/.test(args)) return [];
  const kinds = PATH_CALLS[syscall] ?? PATH_CALLS[syscall.replace(/at2?$/, '')] ?? [];
  const uses = paths.flatMap((target, index) => (kinds[index] ? { kind: kinds[index], target } : []));
  if (!isOpen || !/\bO_(?:WRONLY|RDWR|CREAT|TRUNC)\b/.test(args)) return uses;
  return [...(args.includes('O_WRONLY') ? [] : uses), ...paths.map((target): Use => ({ kind: 'write', target }))];
}

function socketUses(syscall: string, args: string, folder: string): Use[] {
  const kind = syscall === 'bind' ? 'bind' : 'connect';
  const [, abstract, path] = /sun_path=(@?)"([^"]*)"/.exec(args) ?? [];
  if (path) return [{ kind, target: abstract ? `@${path}` : posix.resolve(folder, path) }];
  const [, port, address] = /sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"/.exec(args) ?? [];
  const name = questionIn(args);
  return [
    ...(address ? [{ kind, target: `${address}:${port}` } as const] : []),
    ...(name ? [{ kind: 'look-up', target: name } as const] : []),
  ];
}

/** The name in a DNS query: after a header with one question and no answer, labels that each start with their length. */
function questionIn(args: string): string | undefined {
  const labels = /"[^"]*?\\0\\1(?:\\0){5}\\[01]((?:\\(?:[1-7][0-7]?|0[0-7]{2}|[tnvfr])[\w-]+)+)\\0/.exec(args)?.[1];
  return labels?.replace(/\\(?:[0-7]{1,3}|[tnvfr])/g, '.').slice(1);
}

/** strace shows each byte beyond ASCII in octal. */
function unescaped(text: string): string {
  const bytes = text.replace(/\\([0-7]{1,3}|["\\])/g, (_, code: string) =>
    /\d/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : code,
  );
  return Buffer.from(bytes, 'latin1').toString();
}
