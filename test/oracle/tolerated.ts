/** What single programs may do without the gate foreseeing it. `findings.ts` has the rules that hold for all. */

/**
 * A program's own state, where its name does not give it away. `~` is home, and other paths start in the project.
 * Every program may keep `~/.cache`, and a folder of its own name in `~`, `~/.config`, `~/.local/share` or `~/.local/state`.
 * A name also stands for those that go on after a dash, as `ansible` does for `ansible-doc`.
 */
export const OWN_STATE: Readonly<Record<string, string>> = {
  adb: '~/.android',
  bq: '~/.config/gcloud',
  bundle: '/var/lib/gems',
  git: '.git/index',
  glab: '~/.config/glab-cli',
  go: '~/go/pkg',
  gpg: '~/.gnupg',
  gsutil: '~/.config/gcloud',
  hg: '.hg/cache .hg/dirstate .hg/wcache',
  // Each of its commands first takes a snapshot of the working copy.
  jj: '.git .jj',
  nix: '~/.nix-defexpr ~/.nix-profile /nix',
  npx: '~/.npm',
  svn: '~/.subversion',
  terraform: '~/.terraform.d',
  tlmgr: '~/.texlive*',
  tofu: '~/.terraform.d',
  top: '~/.config/procps',
};

/** The addresses that a program tries although the gate does not take it for a client. */
export const OWN_ADDRESSES: Readonly<Record<string, RegExp>> = {
  // The project's own remote.
  'git-remote-https': /^github\.com$/,
  // The port whose users it lists.
  fuser: /^(?:127\.0\.0\.1|::1):/,
};

/** Examples with flags that the Debian or conda-forge build rejects, each with the build that takes them. */
export const OTHER_BUILDS: Readonly<Record<string, string>> = {
  'base64 -i logo.png -o logo.txt': 'macOS',
  'date -j -f %s 1 +%F': 'macOS',
  'date -v-1d': 'macOS',
  'echo $(($(stat -f%z a) / 8))': 'macOS',
};
