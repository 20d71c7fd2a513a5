/** Options that change neither how zsh reads a command nor what a word becomes. */
const HARMLESS = /^(?:no)?(?:errexit|errtrace|pipefail|unset|xtrace|verbose|clobber|nomatch|monitor|rcs|globalrcs)$/;

/** zsh ignores letter case and underscores in an option's name. */
export function isHarmlessOption(name: string): boolean {
  return HARMLESS.test(name.toLowerCase().replaceAll('_', ''));
}
