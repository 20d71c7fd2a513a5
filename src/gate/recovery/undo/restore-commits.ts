import { BRANCHES, STASH, shortId, TAGS, type Tip } from '../../../state/saves/format.ts';
import type { Checkout } from './checkout.ts';
import { isStranded, refsOf, stashesOf } from './save-commits.ts';

/** Gives a tip whose objects are back a name again, and says which; nothing if it needs none. No newer commit loses its ref. */
export async function restoreTip(checkout: Checkout, tip: Tip): Promise<string | undefined> {
  const { ref, id, title } = tip;
  // The pack leaves out what other refs held. If that has been pruned since, a ref to the tip would break the repository.
  await checkout.run(['rev-list', '--objects', '--quiet', id, '--not', '--all']);
  if (ref === STASH) {
    if ((await stashesOf(checkout)).some((stash) => stash.id === id)) return undefined;
    await checkout.run(['update-ref', '--create-reflog', '-m', title, STASH, id]);
    return 'as the newest stash';
  }

  const refs = await refsOf(checkout);
  const now = refs.find((other) => other.ref === ref)?.id;
  if (now === id) return undefined;
  if (now === undefined && ref !== 'HEAD' && (await checkout.succeeds(['update-ref', ref, id, ''])))
    return 'under its name';
  const others = refs.filter((other) => other.ref !== ref).map((other) => other.id);
  const mayMove =
    now !== undefined && now === tip.movedTo && !(await isStranded(checkout, { ...tip, id: now }, [id, ...others]));
  if (mayMove && (await moveBack(checkout, tip))) return 'by moving the branch back';
  if (!(await isStranded(checkout, tip, now ? [now, ...others] : others))) return undefined;
  const kind = ref.startsWith(TAGS) ? 'tags' : 'heads';
  const name = `recovered-${shortId(tip)}`;
  await checkout.run(['update-ref', `refs/${kind}/${name}`, id, '']);
  return `as ${name}`;
}

/** Git refuses each of these rather than overwrite a change or an ignored file, or move a branch that another work tree is on. */
async function moveBack(checkout: Checkout, { ref, id }: Tip): Promise<boolean> {
  const name = ref.slice(BRANCHES.length);
  return checkout.succeeds(
    (await checkout.head()) === ref
      ? ['checkout', '--quiet', '--no-overwrite-ignore', '-B', name, id]
      : ['branch', '--force', name, id],
  );
}
