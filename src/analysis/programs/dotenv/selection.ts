import { type EnvFile, isHarmlessName, type SecretLine } from './lines.ts';
import { type Branch, endsAtSign, matchStart, wordsOf } from './regex.ts';

/**
 * Works out which secret lines a pattern may select. The pattern is never run on a secret, or the verdict would let an
 * agent confirm a guess. The only tests on a secret are ones that an agent cannot vary: whether it contains a word that
 * the file shows anyway, and two facts about its shape.
 */

const SHORTEST_WORD = 3;
const SMALL_LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

function longestRun(text: string, run: RegExp): number {
  return (text.match(run) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);
}

/** Whether a match that reaches into the secret part of a line is impossible. */
function missesSecret(branch: Branch, { open, secret, isShifted }: SecretLine, { openText }: EnvFile): boolean {
  const takesSmall = branch.atoms.some(({ accepts }) => SMALL_LETTERS.some((letter) => accepts.test(letter)));
  const isName = branch.atStart && !isShifted && endsAtSign(branch) && !open.includes('=');
  if (isName && !takesSmall && !/^[^a-z]*=/.test(secret)) return true;
  const run = takesSmall ? /[A-Za-z_]+/g : /[A-Z_]+/g;
  return wordsOf(branch).some((word) => {
    if (word.length < SHORTEST_WORD || isShifted || open.toLowerCase().includes(word.toLowerCase())) return false;
    if (openText.includes(word.toLowerCase())) return !secret.toLowerCase().includes(word.toLowerCase());
    return /^[A-Za-z_]+$/.test(word) && word.length > longestRun(secret, run);
  });
}

function surelyMatches(branch: Branch, { open, isShifted }: SecretLine): boolean {
  return !(isShifted && branch.atStart) && matchStart(branch, open).isFound;
}

function mayMatch(branch: Branch, line: SecretLine, file: EnvFile): boolean {
  const { isFound, goesOn } = matchStart(branch, line.open);
  return line.isShifted === true || isFound || (goesOn && !missesSecret(branch, line, file));
}

/**
 * Whether a branch tests what a value starts with or contains. Even printing just the matching names would then leak
 * that.
 */
function probesValues(branch: Branch, { openText }: EnvFile): boolean {
  const { atoms } = branch;
  if (wordsOf(branch).some((word) => /\d/.test(word) && !openText.includes(word.toLowerCase()))) return true;
  return atoms.some(({ literal }, index) => literal === '=' && atoms.slice(index + 1).some((atom) => atom.literal));
}

/** The lines that a search may keep; `undefined` if which it keeps would tell of their values. */
export function selectLines(
  branches: readonly Branch[],
  inverts: boolean,
  file: EnvFile,
): readonly SecretLine[] | undefined {
  const probes = branches.filter((branch) => probesValues(branch, file));
  if (file.secretLines.some((line) => probes.some((branch) => mayMatch(branch, line, file)))) return undefined;
  return file.secretLines.filter((line) =>
    inverts
      ? !branches.some((branch) => surelyMatches(branch, line))
      : branches.some((branch) => mayMatch(branch, line, file)),
  );
}

/**
 * Whether everything that a branch can match in a line, as `grep -o` prints it, lies in the part that is safe to show.
 */
export function staysOpen(branch: Branch, line: SecretLine, file: EnvFile): boolean {
  return !line.isShifted && (!matchStart(branch, line.open).goesOn || !mayMatch(branch, line, file));
}

/** Whether `BRANCH.*` takes in all of a line's secret part. */
export function coversValue(branch: Branch, line: SecretLine): boolean {
  return endsAtSign(branch) && surelyMatches(branch, line);
}

/** Whether a search is for settings by their names, and neither for secrets nor for everything. */
export function seeksSettings(branches: readonly Branch[]): boolean {
  return branches.map(wordsOf).every((words) => words.length > 0 && words.every(isHarmlessName));
}
