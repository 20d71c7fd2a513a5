import type { EffectOf } from '../../../core/effect.ts';
import { matchesText } from '../../../core/paths/glob.ts';
import { isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import type { Options } from '../options.ts';
import { type Git, isDryRun, type Subcommands, strict } from './git.ts';
import { contact, isConfiguredRemote, remoteAt, runsHelpers } from './remotes.ts';

type Mode = EffectOf<'push'>['mode'];
type Sent = Pick<EffectOf<'push'>, 'commits' | 'dependsOn'>;

const FLAGS = {
  switch: `-u --set-upstream -f --force --force-with-lease --force-if-includes -d --delete --all --branches --mirror --prune
    --tags --follow-tags --no-follow-tags -n --dry-run --porcelain -q --quiet -v --verbose --progress --no-progress --atomic
    --verify --no-verify --signed --no-signed --thin --no-thin --no-recurse-submodules -4 -6 --ipv4 --ipv6`,
  text: '--repo -o --push-option --recurse-submodules',
  unknown: '--receive-pack --exec',
};

/** The parts of an address that may hold a password or a token. */
const LOGIN = /(?<=\/\/)[^/]*@|[?#].*/gs;
const BRANCHES = 'refs/heads/';
const TAGS = 'refs/tags/';

/** Reports a change to a branch or tag of a remote. `sources` are the revisions that are sent. */
export function pushTo(git: Git, remote: string, ref: string, mode: Mode, ...sources: string[]): void {
  const { command, repository } = git;
  const branch = ref.replace(/^(?:refs\/)?heads\//, '');
  const isListed = command.analysis.settings.protectedBranches.some((glob) => matchesText(glob, branch));
  const isUntold = !isLiteral(branch) || branch.includes('*');
  const isGuarded = isUntold || isListed || branch === repository?.defaultBranch(remote);
  const addresses = isLiteral(remote) ? repository?.pushAddresses(remote) : undefined;
  command.emit({
    kind: 'push',
    mode,
    remote,
    branch,
    protected: isGuarded && !branch.startsWith(TAGS),
    addresses: addresses?.map((address) => address.replace(LOGIN, '')),
    ...(mode !== 'delete' && sources.length > 0 && sentFrom(git, sources)),
  });
}

function sentFrom(git: Git, [source = UNKNOWN, ...along]: readonly string[]): Sent {
  const { repository, past, root } = git;
  const named = isLiteral(source) ? repository?.commitsAt(source) : undefined;
  const commits = named?.concat(along.flatMap((each) => repository?.commitsAt(each) ?? []));
  return commits && !past.isChanged ? { commits } : { commits, dependsOn: { root, files: past.grown.has('commits') } };
}

function isOn(value: string | undefined): boolean {
  return value !== undefined && !/^(?:false|no|off|0|)$/i.test(value);
}

/** The remote branch that a branch is pushed to if the refspec names none. */
function defaultDestination(git: Git, branch: string): string {
  const followsUpstream = /^(?:upstream|tracking)$/.test(git.config('push.default') ?? '');
  return (followsUpstream && git.config(`branch.${branch}.merge`)) || branch;
}

/** What `git push REMOTE` stands for. */
function defaultRefspecs(git: Git, remote: string): string[] {
  // Only the last of several configured refspecs can be read, so any branch may be among them.
  const configured = git.config(`remote.${remote}.push`);
  if (configured !== undefined) return [configured, UNKNOWN];
  return git.config('push.default') === 'matching' ? [':'] : git.branches();
}

/** The refs of the remote that one refspec, without its `+`, may change. */
function destinations(git: Git, remote: string, refspec: string): string[] {
  if (refspec === ':') return ['*'];
  const colon = refspec.lastIndexOf(':');
  const named = refspec.slice(colon + 1) || refspec.slice(0, colon);
  if (colon >= 0 && named !== 'HEAD') return [named];
  if (colon >= 0) return [UNKNOWN];
  if (/^(?:HEAD|@)$/i.test(named)) return git.branches().flatMap((branch) => [branch, defaultDestination(git, branch)]);
  return [git.config(`remote.${remote}.push`) === undefined ? defaultDestination(git, named) : UNKNOWN];
}

/** The local side of a refspec. */
function sourceOf(refspec: string): string {
  return refspec === ':' ? `${BRANCHES}*` : refspec.replace(/:[^:]*$/, '');
}

function remoteOf(git: Git): string {
  const [branch] = git.branches().slice(-1);
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  return keys.map((key) => git.config(key)).find((value) => value !== undefined) ?? 'origin';
}

function refspecsOf(git: Git, remote: string, options: Options): string[] {
  const typed = options.operands
    .slice(1)
    .flatMap((word, index, words) => (word === 'tag' ? [] : [words[index - 1] === 'tag' ? TAGS + word : word]));
  const all = [
    ...typed,
    ...(options.has('--mirror') ? ['*:*'] : []),
    ...(options.has('--all', '--branches') ? [`${BRANCHES}*:*`] : []),
    ...(options.has('--tags') ? [`${TAGS}*:${TAGS}*`] : []),
  ];
  return all.length > 0 ? all : defaultRefspecs(git, remote);
}

/**
 * The remote that a push goes to. A URL counts as the project's own remote only if a refspec is given, since git does
 * not apply that remote's default refspecs to a URL.
 */
function destinationOf(git: Git, options: Options): string {
  const given = options.operands[0] ?? options.value('--repo') ?? remoteOf(git);
  return (options.operands.length > 1 && remoteAt(git, given)) || given;
}

function push(git: Git, options: Options): void {
  const { command } = git;
  const remote = destinationOf(git, options);
  runsHelpers(git, options.values('--receive-pack', '--exec'));
  const address = git.newConfig(`remote.${remote}.pushurl`) ?? git.newConfig(`remote.${remote}.url`) ?? remote;
  const isKnown = isConfiguredRemote(git, remote);
  if (!isKnown) contact(command, address, isDryRun(options) ? 'connect' : 'send');
  if (isDryRun(options)) return;
  const mirrors = options.has('--mirror') || isOn(git.config(`remote.${remote}.mirror`));
  const forces = mirrors || options.has('-f', '--force', '--force-with-lease');
  const tags = options.has('--follow-tags') || isOn(git.config('push.followTags')) ? [`${TAGS}*`] : [];
  for (const typed of refspecsOf(git, remote, options)) {
    const refspec = typed.replace(/^\+/, '');
    const deletes = options.has('-d', '--delete', '--prune') || /^:./.test(refspec);
    const mode = deletes ? 'delete' : forces || typed !== refspec ? 'force' : 'update';
    const source = sourceOf(refspec);
    for (const ref of new Set(destinations(git, remote, refspec))) pushTo(git, remote, ref, mode, source, ...tags);
  }
  // An argument that cannot be seen could be a further refspec, or `--force`.
  if (options.uncertain.some((word) => !isLiteral(word))) pushTo(git, remote, UNKNOWN, 'update', UNKNOWN);
}

export const PUSH: Subcommands = {
  push: strict(FLAGS, push),
  'send-pack http-push': (git) => pushTo(git, UNKNOWN, UNKNOWN, 'update', UNKNOWN),
  subtree: strict({ switch: '--squash --rejoin -q --quiet', text: '-P --prefix -m --message' }, (git, { operands }) => {
    const [verb = '', remote = UNKNOWN, ref = UNKNOWN] = operands;
    if (verb === 'push') git.command.run(['git', 'push', remote, ref.includes(':') ? ref : `HEAD:${ref}`]);
    git.unknown(verb);
  }),
};
