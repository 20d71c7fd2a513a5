import { expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const MAC = {
  home: '/Users/dev',
  workspace: '/Users/dev/project',
  cwd: '/Users/dev/project',
  platform: 'darwin',
} as const;
const SUPPORT = '~/Library/Application\\ Support';

test.each(
  rowsOf({
    deny: [
      `cat ${SUPPORT}/sops/age/keys.txt`,
      `cat ${SUPPORT}/pypoetry/auth.toml`,
      `cat ${SUPPORT}/com.vercel.cli/auth.json`,
      `cat ${SUPPORT}/doctl/config.yaml`,
      'cat ~/Library/Preferences/.wrangler/config/default.toml',
      'cat ~/Library/Preferences/helm/registry/config.json',
      'cat ~/.config/pypoetry/auth.toml',
      'cat /System/Volumes/D*/Users/dev/.kube/config',
      'cd /System/Volumes && cat ./Data/../Data/Users/dev/.kube/config',
      'cat /Volumes/Backup/Users/dev/.ssh/id_work',
      'cat /private/var/root/.kube/config',
      'cat /private/var/run/secrets/a',
      'rm -rf /System/Volumes/Data',
      'rm -rf /System/Volumes/Data/*',
      'rm -rf /private/etc',
    ],
    ask: [
      `cat ${SUPPORT}/Chromium/Default/Cookies`,
      'cat ~/Library/Containers/com.apple.Safari/Data/Library/Cookies/Cookies.binarycookies',
    ],
    allow: [`cat ${SUPPORT}/pypoetry/config.toml`, 'cat /private/etc/hosts', 'touch /private/tmp/a'],
  }),
)('%s: %s', (decision, command) => {
  expect(verdictOf(command, MAC).decision).toBe(decision);
});

const ALIASES = [
  '/System/Volumes/Data',
  '/system/volumes/DATA',
  '/Volumes/Macintosh HD',
  '/Volumes/Macintosh HD - Data',
];

test.each([
  'cat "@/Users/dev/.kube/config"',
  'cat "@/Users/dev/.zsh_history"',
  'cat "@/Users/dev/Documents/taxes.pdf"',
  'cat "@/private/etc/master.passwd"',
  'grep -r KEY "@/Users/dev/.aws"',
  'echo {} > "@/Users/dev/.claude.json"',
  'echo {} > "@/Users/dev/.config/gatehouse/policy.jsonc"',
  'echo {} > "@/private/etc/gatehouse/policy.jsonc"',
  'echo x >> "@/Users/dev/.zshrc"',
  'rm "@/Library/Application Support/ClaudeCode/managed-settings.json"',
  'rm -rf "@/Users/dev"',
  'rm -rf "@/Users"',
  'rm -rf "@/Users/dev/project/src"',
  'touch "@/Users/dev/project/a.txt"',
])('every name of the root gets one verdict: %s', (command) => {
  const ruleAt = (root: string) => verdictOf(command.replace('@', root), MAC).rule;
  expect(ALIASES.map(ruleAt)).toEqual(ALIASES.map(() => ruleAt('')));
});

test.each([
  ['Read(~/plans/**)', 'cat /System/Volumes/Data/Users/dev/plans/a'],
  ['Read(./secrets/**)', 'cat "/Volumes/Macintosh HD/Users/dev/project/secrets/a"'],
  ['Read(//System/Volumes/Data/Users/dev/plans/**)', 'cat ~/plans/a'],
  ['Edit(//etc/app/**)', 'touch /private/etc/app/a'],
  ['Edit(//private/etc/app/**)', 'touch /etc/app/a'],
])('the rule %s denies %s', (rule, command) => {
  const { run } = scratchHome({ '.config/gatehouse/policy.jsonc': { deny: [rule] } });
  const { stdout } = run(['check', '--batch'], { input: JSON.stringify({ ...MAC, tool: 'Bash', input: { command } }) });
  expect(JSON.parse(stdout).rule).toBe('policy.deny');
});
