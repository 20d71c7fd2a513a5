/**
 * To Bash and to Node an empty file is a program that succeeds, and to a host that is a hook with no objection. So a
 * hook's command line holds a few words of code that load the file, and refuse the call unless it ends the hook itself.
 */

/**
 * The words between `bash` and a script. `-p` makes Bash load no file or function that the environment names, and
 * `--norc` no `.bashrc`, as it would when its input is a socket. Gemini CLI would fill in a plain `$0` from a `.env` file.
 */
export const BASH_GUARD = [
  '--norc',
  '-p',
  '-c',
  '. "${0:?}"; echo Gatehouse is damaged, and denies this call. Tell the person to reinstall it. >&2; exec &>/dev/null; command -p cat <&0 & exit 2',
] as const;

/** The words between `node` and the gate's program, which sets the exit status to 0 once it has replied. */
export const NODE_GUARD = [
  '-e',
  "process.exitCode = 2; process.on('exit', (status) => { if (status) { process.exitCode = 2; console.error('Gatehouse failed, and denies this call. Tell the person to run gatehouse doctor.'); } }); require(process.argv[1])",
] as const;

const GUARD_WORDS: readonly string[] = [...BASH_GUARD, ...NODE_GUARD];

export function isGuardWord(word: string): boolean {
  return GUARD_WORDS.includes(word);
}

/** Whether the words of a hook's command line hold a guard. */
export function isGuarded(words: readonly string[]): boolean {
  return [BASH_GUARD, NODE_GUARD].some((guard) => guard.every((word) => words.includes(word)));
}
