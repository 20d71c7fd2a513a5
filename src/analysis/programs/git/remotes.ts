import { posix } from 'node:path';
import { isLiteral, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { use, write } from '../../files/actions.ts';
import { hostOf, payloadOf } from '../../servers/requests.ts';
import { changeConfig, noteOverride } from './config.ts';
import { type Git, lenient, type Subcommands, verbs } from './git.ts';

/** Fetching and cloning, and the remotes that they and a push talk to. */

const REMOTE_NAME = /^\w[\w.-]*$/;
const ADDRESS = /^[a-z][a-z\d+.-]*:\/\/|^[^/:]{2,}:/i;
const SECURE_ADDRESS = /^(?:(?:https|ssh):\/\/(?:\w+@)?([\w.:-]+)\/|(?:\w+@)?([\w.-]+):(?!\/\/))([\w./~-]+)$/;

/** Whether a word names a remote that was set up before this call. */
export function isConfiguredRemote(git: Git, name: string): boolean {
  if (!REMOTE_NAME.test(name) || git.newConfig(`remote.${name}.url`) || git.newConfig(`remote.${name}.pushurl`))
    return false;
  return !git.repository || (git.config(`remote.${name}.url`) ?? git.config(`remotes.${name}`)) !== undefined;
}

/**
 * The host and path of a repository, which are the same over ssh and https. Other protocols do not authenticate the
 * host, and give `undefined`.
 */
function identityOf(address: string | undefined): string | undefined {
  const [, host, path] = SECURE_ADDRESS.exec(address ?? '')?.filter((part) => part !== undefined) ?? [];
  return path && `${host?.toLowerCase()}/${path.replace(/(?:\.git)?\/*$/, '')}`;
}

/** The project's own remote that an address stands for, if any. */
export function remoteAt(git: Git, address: string | undefined): string | undefined {
  const identity = identityOf(address);
  if (identity === undefined) return undefined;
  return ['origin', 'upstream', git.config(`branch.${git.repository?.branch()}.remote`)].find(
    (name) => name && isConfiguredRemote(git, name) && identityOf(git.config(`remote.${name}.url`)) === identity,
  );
}

/** Reports talking to a repository by its address. Returns whether that lies on the network. */
export function contact(command: Command, address: string, direction: 'fetch' | 'send' | 'connect'): boolean {
  if (address.startsWith('ext::')) {
    command.shell(address.slice('ext::'.length).replace(/%(.)/g, (_, escaped) => (escaped === ' ' ? '\\ ' : escaped)));
    command.emit({ kind: 'run', code: 'injected', what: address });
    return true;
  }
  if (isLiteral(address) && (!ADDRESS.test(address) || address.startsWith('file://'))) {
    // A bare name with nothing there is a remote that is missing, and git goes no further.
    const isMissing = REMOTE_NAME.test(address) && !command.fileSystem.files.entry(command.in(address).cwd);
    if (!isMissing) use(command, address.replace(/^file:\/\//, ''));
    return false;
  }
  const host = hostOf(address.includes('://') ? address : address.replace(':', '/'));
  command.emit({ kind: 'network', direction, host, carries: payloadOf([address], direction === 'send') });
  return true;
}

/** Reports a copy of a repository. Without a folder, it is named after the source. */
export function cloneInto(command: Command, source: string, folder: string | undefined, downloaded = true): void {
  const name = posix.basename(source.replace(/(?:\/?\.git|(?<!\/))\/*$/, '').replace(/^.*:/, ''));
  // A clone refuses a folder that is not empty, so it can damage nothing.
  write(command, folder ?? name, { mode: 'create', kind: 'tree', provenance: downloaded ? 'downloaded' : undefined });
}

/** Reports fetching from a remote, or from the usual one. */
export function fetchFrom(git: Git, remote: string | undefined, refspecs: readonly string[], force: boolean): void {
  if (remote !== undefined && remote !== '.' && !isConfiguredRemote(git, remote)) {
    contact(git.command, git.newConfig(`remote.${remote}.url`) ?? remote, 'connect');
    git.unknown(`from ${remote}, which is no configured remote`);
  }
  if (refspecs.some((refspec) => /^\+?(?:refs\/)?(?:pull|merge-requests)\//.test(refspec)))
    git.unknown('of a pull request, which anyone may have written');
  const overwrites = (refspec: string): boolean =>
    (force || refspec.startsWith('+')) && /:(?!refs\/remotes\/)./.test(refspec);
  for (const refspec of refspecs.filter(overwrites)) git.rewrite(refspec);
  git.local();
}

export const FETCH_VALUES =
  '--depth --deepen --shallow-since --shallow-exclude -j --jobs --negotiation-tip --filter --server-option';

const TRANSFER = '-v --verbose -q --quiet --progress --no-progress -4 --ipv4 -6 --ipv6 --no-tags --recurse-submodules';
const FETCH_SWITCHES = `${TRANSFER} --all --set-upstream -a --append --atomic -f --force -t --tags -n -p --prune --no-prune -P
  --prune-tags --no-recurse-submodules --dry-run --porcelain --no-write-fetch-head -k --keep --unshallow --refetch
  --update-shallow --no-auto-gc --no-auto-maintenance --show-forced-updates --no-show-forced-updates`;
const CLONE_FLAGS = {
  switch: `${TRANSFER} --recursive --reject-shallow -n --no-checkout --bare --mirror -l --local --no-local --no-hardlinks -s
    --shared --dissociate --single-branch --no-single-branch --shallow-submodules --remote-submodules --sparse`,
  text: `${FETCH_VALUES} -b --branch -o --origin -c --config --revision --ref-format`,
  use: '--reference --reference-if-able',
  unknown: '--template --separate-git-dir --bundle-uri -u --upload-pack',
};

/** The program that a flag such as `--upload-pack` names. */
export function runsHelpers(git: Git, commands: readonly string[]): void {
  for (const source of commands) git.command.shell(source);
}

export const REMOTES: Subcommands = {
  fetch: lenient(
    { text: `${FETCH_VALUES} -o`, switch: FETCH_SWITCHES, unknown: '--upload-pack --refmap' },
    (git, options) => {
      const [remote, ...refspecs] = options.operands;
      runsHelpers(git, options.values('--upload-pack'));
      if (options.has('-P', '--prune-tags')) git.rewrite('--prune-tags');
      fetchFrom(git, remoteAt(git, remote) ?? remote, refspecs, options.has('-f', '--force'));
    },
  ),
  'ls-remote': lenient(
    {
      switch: '-q --quiet -t --tags -h --heads -b --branches --refs --exit-code --symref',
      text: '--sort -o --server-option',
      unknown: '--upload-pack --exec',
    },
    (git, options) => {
      const [remote] = options.operands;
      runsHelpers(git, options.values('--upload-pack', '--exec'));
      if (remote !== undefined && !isConfiguredRemote(git, remote)) contact(git.command, remote, 'fetch');
    },
  ),
  clone: lenient(CLONE_FLAGS, (git, options) => {
    const { command } = git;
    const [source, folder] = options.operands;
    if (source === undefined) return;
    runsHelpers(git, options.values('-u', '--upload-pack'));
    for (const setting of options.values('-c', '--config')) noteOverride(command, setting);
    const isRemote = contact(command, source, 'fetch');
    const { real } = command.fileSystem.target(command.absolute(source.replace(/^file:\/\//, '')));
    cloneInto(command, source, folder, isRemote || command.fileSystem.files.provenance(real) === 'downloaded');
  }),
  remote: verbs({
    '-': (git, args) =>
      args.every((flag) => /^(?:-v|--verbose)$/.test(flag)) ? listing(git, args) : git.unknown(args.join(' ')),
    'get-url': lenient({ switch: '--push --all' }, (git, { operands: [remote] }) => git.address(remote)),
    show: lenient({ switch: '-n' }, (git, { operands }) => {
      for (const remote of operands) if (!isConfiguredRemote(git, remote)) contact(git.command, remote, 'fetch');
    }),
    'update prune set-head': lenient({ switch: '-p --prune -n --dry-run -a --auto -d --delete' }, (git) => git.local()),
    'add set-url': lenient(
      { switch: '-f --fetch --tags --no-tags --push --add', text: '-t -m' },
      (git, { operands: [name, address = UNKNOWN] }) => changeConfig(git, `remote.${name}.url`, address),
    ),
    'remove rm rename set-branches': (git, args) => git.rewrite(args.join(' ')),
  }),
};

function listing(git: Git, flags: readonly string[]): string {
  return flags.length === 0 ? `${TOKEN}\n` : git.address();
}
