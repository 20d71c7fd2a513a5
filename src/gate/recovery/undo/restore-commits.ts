import { BRANCHES, STASH, shortId, TAGS, type Tip } from '../../../state/saves/format.ts';
import type { GitClient } from './git-client.ts';
import { isStranded, refsOf, stashesOf } from './save-commits.ts';

/** Points a ref at a restored tip and returns its name, or nothing if the tip needs none. No newer commit loses its ref. */
export async function restoreTip(repo: GitClient, tip: Tip): Promise<string | undefined> {
  const { ref, id, title } = tip;
  // The pack leaves out what other refs held. If that has been pruned since, a ref to the tip would break the repository.
  await repo.run(['rev-list', '--objects', '--quiet', id, '--not', '--all']);
  if (ref === STASH) {
    if ((await stashesOf(repo)).some((stash) => stash.id === id)) return undefined;
    await repo.run(['update-ref', '--create-reflog', '-m', title, STASH, id]);
    return 'as the newest stash';
  }

  const refs = await refsOf(repo);
  const now = refs.find((other) => other.ref === ref)?.id;
  if (now === id) return undefined;
  if (now === undefined && ref !== 'HEAD' && (await repo.succeeds(['update-ref', ref, id, ''])))
    return 'under its name';
  const others = refs.filter((other) => other.ref !== ref).map((other) => other.id);
  const mayMove =
    now !== undefined && now === tip.movedTo && !(await isStranded(repo, { ...tip, id: now }, [id, ...others]));
  if (mayMove && (await moveBack(repo, tip))) return 'by moving the branch back';
  if (!(await isStranded(repo, tip, now ? [now, ...others] : others))) return undefined;
  const kind = ref.startsWith(TAGS) ? 'tags' : 'heads';
  const name = `recovered-${shortId(tip)}`;
  await repo.run(['update-ref', `refs/${kind}/${name}`, id, '']);
  return `as ${name}`;
}

/** Git refuses each of these rather than overwrite a change or an ignored file, or move a branch that another work tree is on. */
async function moveBack(repo: GitClient, { ref, id }: Tip): Promise<boolean> {
  const name = ref.slice(BRANCHES.length);
  return repo.succeeds(
    (await repo.head()) === ref
      ? ['checkout', '--quiet', '--no-overwrite-ignore', '-B', name, id]
      : ['branch', '--force', name, id],
  );
}
