import type { Dropped } from '../../../core/effect.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import { BRANCHES, STASH, TAGS, type Tip } from '../../../state/saves/format.ts';
import type { GitClient } from './git-client.ts';
import type { SaveBuilder } from './save-builder.ts';

function tipOf(line: string): Tip {
  const [id = '', ref = '', ...title] = line.split(' ');
  return { id, ref, title: title.join(' ') };
}

/** The newest first. */
export async function stashesOf(repo: GitClient): Promise<Tip[]> {
  const walk = ['log', '--walk-reflogs', '--no-show-signature', '--ignore-missing', `--format=%H ${STASH} %gs`];
  return (await repo.lines([...walk, STASH, '--'])).map(tipOf);
}

export async function refsOf(repo: GitClient): Promise<Tip[]> {
  const format = '--format=%(objectname) %(refname) %(subject)';
  return (await repo.lines(['for-each-ref', format, BRANCHES, TAGS, 'refs/remotes/'])).map(tipOf);
}

/** The commits that the repository's work trees are on without a branch. */
export async function detachedHeadsOf(repo: GitClient): Promise<Tip[]> {
  const listing = String(await repo.run(['worktree', 'list', '--porcelain']));
  return described(repo, listing.match(/(?<=^HEAD )\w+(?=\ndetached$)/gm) ?? []);
}

/** Whether a tip has an object that none of the others reaches. */
export async function isStranded(repo: GitClient, tip: Tip, others: readonly string[]): Promise<boolean> {
  const input = revisions([tip], others);
  return (await repo.lines(['rev-list', '--objects', '--count', '--max-count=1', '--stdin'], { input }))[0] !== '0';
}

/** Saves the stashes and commits that the parts of one call together would leave on no ref. */
export async function saveCommits(builder: SaveBuilder, repo: GitClient, parts: readonly Dropped[]): Promise<void> {
  const refs = await refsOf(repo);
  const found = await droppedStashes(repo, parts);
  for (const part of parts) found.push(...(await droppedTips(repo, part, refs)));
  const dropped = [...new Map(found.map((tip) => [`${tip.ref} ${tip.id}`, tip])).values()];
  const lasting = [
    ...refs.filter(({ ref }) => !dropped.some((tip) => tip.ref === ref)).map(({ id }) => id),
    ...dropped.flatMap(({ movedTo }) => movedTo ?? []),
  ];
  const tips: Tip[] = [];
  for (const tip of dropped) if (tip.ref === STASH || (await isStranded(repo, tip, lasting))) tips.push(tip);
  if (tips.length > 0) await keepTips(builder, repo, tips, lasting);
}

/** Saves what the tips reach and the `lasting` commits do not. */
export async function keepTips(
  builder: SaveBuilder,
  repo: GitClient,
  tips: readonly Tip[],
  lasting: readonly string[],
): Promise<void> {
  const input = revisions(tips, lasting);
  const pack = await repo.run(['pack-objects', '--revs', '--stdout', '-q'], { input, ...builder.within() });
  builder.add({ kind: 'commits', path: repo.root, tips, content: builder.keep(pack) });
}

function revisions(tips: readonly Tip[], without: readonly string[]): string {
  return [...tips.map(({ id }) => id), ...without.map((id) => `^${id}`), ''].join('\n');
}

/** Each drop renumbers the entries, so with more than one drop, all stashes are saved. */
async function droppedStashes(repo: GitClient, parts: readonly Dropped[]): Promise<Tip[]> {
  const [first, second] = parts.filter((part) => part.kind === 'stashes');
  if (!first) return [];
  const stashes = await stashesOf(repo);
  const number = second ? undefined : first.entry?.match(/^(?:stash@\{)?(\d+)\}?$/)?.[1];
  return number === undefined ? stashes : stashes.slice(Number(number), Number(number) + 1);
}

async function droppedTips(repo: GitClient, part: Dropped, refs: readonly Tip[]): Promise<readonly Tip[]> {
  if (part.kind === 'history') return part.commits === 'all' ? refs : unreachable(repo);
  if (part.kind !== 'ref') return [];
  const { name, destination } = part;
  if (name.startsWith('worktrees/')) return described(repo, [name]);
  const movedTo = destination === undefined ? undefined : await repo.resolve(`${destination}^{commit}`);
  if (isLiteral(name)) return refs.filter(({ ref }) => ref === name).map((tip) => ({ ...tip, movedTo }));
  if (name.startsWith(TAGS)) return refs.filter(({ ref }) => ref.startsWith(TAGS));

  // Any branch may be meant. The one that is checked out can be moved, but not deleted.
  const current = await repo.head();
  const branches = refs.filter(({ ref }) => ref.startsWith(BRANCHES));
  if (destination === undefined) return branches.filter(({ ref }) => ref !== current);
  const detached = current === 'HEAD' ? await described(repo, ['HEAD']) : [];
  return [...branches, ...detached].map((tip) => ({ ...tip, movedTo }));
}

async function unreachable(repo: GitClient): Promise<Tip[]> {
  const report = await repo.lines(['fsck', '--connectivity-only', '--no-reflogs', '--no-progress']);
  const stashed = new Set((await stashesOf(repo)).map(({ id }) => id));
  const ids = report.flatMap((line) => /^dangling commit (\w+)$/.exec(line)?.[1] ?? []);
  return described(
    repo,
    ids.filter((id) => !stashed.has(id)),
  );
}

async function described(repo: GitClient, commits: readonly string[]): Promise<Tip[]> {
  if (commits.length === 0) return [];
  const show = ['log', '--no-walk', '--no-show-signature', '--format=%H HEAD %s', '--stdin'];
  return (await repo.lines(show, { input: `${commits.join('\n')}\n` })).map(tipOf);
}
