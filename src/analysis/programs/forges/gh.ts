import { FETCHED, SECRET, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import { read, write } from '../../files/actions.ts';
import { pushTo } from '../git/push.ts';
import { cloneInto } from '../git/remotes.ts';
import type { Options } from '../options.ts';
import { clones, type Detail, type Details, gitIn, sendFile, upload } from './forge.ts';

export const GITHUB = 'github.com';

const sendsBody: Detail = (command, options) => {
  for (const path of options.values('-F', '--body-file', '--notes-file', '--recover')) {
    // Prose in a temp folder is a pending write that was written to be sent, as it could have been with `--body`.
    const { zone, real } = command.fileSystem.target(command.absolute(path));
    if (zone === 'temp' && /\.(?:md|txt)$/.test(real) && !command.fileSystem.files.pendingWrite(real))
      read(command, path);
    else sendFile(command, path, GITHUB);
  }
};

/** The values of a short flag that means different things in different commands, and so is not in the table. */
function valuesOf({ flags, operands }: Options, short: string): string[] {
  return flags.flatMap(({ name, position }) => (name === short ? [operands[position] ?? UNKNOWN] : []));
}

/** The operands after the first `skipped`, without the values of some such flags. */
function operandsBut({ flags, operands }: Options, shorts: readonly string[], skipped: number): string[] {
  const taken = flags.filter(({ name }) => shorts.includes(name)).map(({ position }) => position);
  return operands.filter((_, index) => !taken.includes(index)).slice(skipped);
}

const uploadsAssets: Detail = (command, options, rest) => {
  sendsBody(command, options, rest);
  upload(command, operandsBut(options, ['-t', '-n'], 3));
};

const createsGist: Detail = (command, options) => {
  const files = operandsBut(options, ['-d', '-f'], 2);
  upload(command, files.length > 0 ? files : ['-']);
};

const downloads: Detail = (command, options) => {
  const file = options.value('-O', '--output');
  if (file === '-') return FETCHED;
  if (file !== undefined) return write(command, file, { content: FETCHED });
  const folder = options.value('-D', '--dir');
  const names = [...options.values('--pattern'), ...valuesOf(options, '-p')];
  const mode = options.has('--clobber') ? 'replace' : 'create';
  if (folder !== undefined && !command.fileSystem.files.entry(command.in(folder).cwd))
    return write(command, folder, { mode, kind: 'tree', provenance: 'downloaded' });
  // Marking a folder that exists would mark the project's own files in it.
  if (names.length === 0) command.unknown(`the files that gh downloads into ${folder ?? command.cwd}`);
  for (const name of names) write(command, `${folder ?? '.'}/${name}`, { mode, content: FETCHED });
  return undefined;
};

const checksOut: Detail = (command, options) => {
  if (options.has('-f', '--force')) command.run(['git', 'reset', '--hard']);
  gitIn(command).switchTo(TOKEN);
  command.unknown('the code of a pull request, which anyone may have written', 'code');
};

const setsValue: Detail = (command, options) => {
  for (const path of [...options.values('--env-file'), ...valuesOf(options, '-f')]) sendFile(command, path, GITHUB);
  if (command.stdin?.includes(SECRET))
    command.emit({ kind: 'network', direction: 'send', host: GITHUB, carries: 'secret' });
};

const runsInCodespace: Detail = (command, { operands, separator = operands.length }) =>
  command.at({ kind: 'ssh', name: 'codespace' }).shell(operands.slice(separator).join(' '));

const installsExtension: Detail = (command, _, rest) =>
  command.emit({ kind: 'run', code: 'downloaded', what: `the gh extension ${rest.join(' ')}` });

export const GH_DETAILS: Details = {
  'pr *': sendsBody,
  'issue *': sendsBody,
  'pr checkout': checksOut,
  'pr co': checksOut,
  'pr diff': (_, options) => (options.has('--name-only') ? UNKNOWN : FETCHED),
  'pr close': (command, options) => {
    if (options.has('-d', '--delete-branch')) pushTo(gitIn(command), 'origin', UNKNOWN, 'delete');
  },
  'release create': uploadsAssets,
  'release new': uploadsAssets,
  'release upload': uploadsAssets,
  'release edit': sendsBody,
  'release download': downloads,
  'run download': downloads,
  'gist create': createsGist,
  'gist new': createsGist,
  'gist edit': (command, options, [, ...rest]) => upload(command, [...rest, ...options.values('--add')]),
  'gist view': () => FETCHED,
  'gist clone': clones('gist.github.com'),
  'repo clone': clones(GITHUB),
  'repo fork': (command, options, [source]) => {
    if (options.has('--clone') && source !== undefined) cloneInto(command, source, undefined);
  },
  'repo create': (command, options) => {
    if (options.has('--push')) command.emit({ kind: 'network', direction: 'send', host: GITHUB, carries: 'file' });
  },
  'repo sync': (command, options, [remote]) => {
    const branch = options.value('-b', '--branch') ?? UNKNOWN;
    if (remote !== undefined) pushTo(gitIn(command), remote, branch, options.has('--force') ? 'force' : 'update');
    else if (options.has('--force')) command.run(['git', 'reset', '--hard']);
  },
  'workflow run': (command, options) => {
    if (command.args.some((word) => /(?:^|[=_ -])prod(?:uction)?(?:$|[._ -])/i.test(word)))
      command.emit({ kind: 'service', action: 'deploy', service: 'gh', what: `gh ${command.args.join(' ')}` });
    for (const field of options.values('-F', '--field')) {
      const path = /^[^=]*=@(.*)/s.exec(field)?.[1];
      if (path !== undefined) sendFile(command, path, GITHUB);
    }
  },
  'codespace ssh': runsInCodespace,
  'cs ssh': runsInCodespace,
  'secret set': setsValue,
  'variable set': setsValue,
  'ssh-key add': (command, _, [path = '-']) => void read(command, path),
  'extension install': installsExtension,
  'extensions install': installsExtension,
  'ext install': installsExtension,
};
