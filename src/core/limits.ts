import { MIB } from './text/units.ts';

/** Input past one of these is refused with a message that names the limit. */
export const LIMITS = {
  /** A hook payload, or one line of a batch. */
  payloadBytes: 32 * MIB,
  /** The calls in one batch, such as the files of a patch. */
  batchCalls: 500,
  /** A shell command or a script file. */
  sourceBytes: MIB,
  /** The commands, words and parts of words in one text of shell code. */
  shellNodes: 200_000,
  /** The tokens of a YAML file, blanks and line ends included. */
  yamlTokens: 100_000,
  /** The tokens of Python in one call, imported files included. Those of JavaScript count for less. */
  codeTokens: 200_000,
  /** The entries of a lockfile of pnpm or Yarn. */
  lockEntries: 100_000,
  /** A policy file. */
  policyBytes: MIB,
  /** Shells, scripts, functions and substitutions inside one another. */
  nesting: 32,
  /** The work of following one call. `Budget` says what each unit counts. */
  work: { steps: 100_000, characters: 25_000_000, items: 4_000_000, changes: 5000 },
  /** The entries and the folders of a tree that is searched for guarded files. */
  treeEntries: 500_000,
  treeFolders: 50_000,
  /** How many questions about revisions one call may put to git, over all repositories. */
  gitQuestions: 300,
  /** Time for all of git's answers in one call. */
  gitMs: 8000,
  /** Time for one verdict. Installed hooks give the host a longer timeout. */
  verdictMs: 10_000,
  /** Time for the known-bad look-up that follows the analysis. */
  lookUpMs: 3000,
} as const;
