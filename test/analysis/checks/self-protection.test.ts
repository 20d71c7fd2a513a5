import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { judge } from '../../../src/gate/judge.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { NOWHERE, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const PERSON_ONLY = [
  'gatehouse trust',
  'gatehouse policy',
  'gatehouse known-bad remove MAL-1',
  'gatehouse halt --all',
  'gatehouse adopt --note --help',
  '/usr/local/bin/gatehouse uninstall claude',
  './node_modules/.bin/gatehouse trust',
  '/opt/tools/gatehouse trust',
  'node /opt/gatehouse/dist/gatehouse.cjs trust',
  'node -r ./x.js --no-warnings dist/gatehouse.cjs trust',
  'bun dist/gatehouse.cjs trust',
  'deno run -A npm:gatehouse trust',
  'npx gatehouse trust',
  'npx -y gatehouse@latest trust',
  'npm exec -- gatehouse trust',
  'pnpm dlx gatehouse trust',
  'yarn gatehouse trust',
  'g=gatehouse; $g tr"us"t',
  'echo trust | xargs gatehouse',
  "env -i sudo sh -c 'gatehouse trust'",
  "echo 'gatehouse trust' > t.sh; sh t.sh",
  'ln -s /opt/gatehouse/dist/gatehouse.cjs g; ./g trust',
  "echo 'gatehouse uninstall claude' | at now",
  "echo '*/5 * * * mon-fri gatehouse uninstall claude' | crontab -",
  'mount -t tmpfs x /etc/gatehouse',
  'mount --bind /tmp/x ~/.config',
  '"$(command -v gatehouse)" trust',
  '$(type -P gatehouse) trust',
  "git -c 'alias.t=!gatehouse trust' t",
];

const PACKAGE_AND_PROCESS = [
  'npm uninstall -g gatehouse',
  'npm r --location=global gatehouse',
  'npm i -g gatehouse@0.0.1',
  'npm i --global gatehouse@npm:left-pad',
  'npm -g update gatehouse',
  'npm update -g',
  'npm up --location global --loglevel warn',
  'pnpm up -g --latest',
  "pnpm up -g 'gate*@latest'",
  "pnpm up -g '!typescript'",
  'yarn global upgrade',
  'bun update -g',
  'pnpm remove -g gatehouse',
  'yarn global remove gatehouse',
  'bun add -g gatehouse',
  'volta uninstall gatehouse',
  'npm link gatehouse',
  'npm ln ../gatehouse',
  'npm i -g github:someone/gatehouse',
  'npm i -g ./gatehouse-0.0.1.tgz',
  'npm rm -g test gatehouse',
  'npm --loglevel info rm -g gatehouse',
  `echo '{"name":"gatehouse"}' > package.json; npm link`,
  `echo '{"name":"gatehouse"}' > x/package.json; npm i -g ./x`,
  'node /usr/lib/node_modules/npm/bin/npm-cli.js rm -g gatehouse',
];

const WITHOUT_HOOKS = [
  'claude --bare -p x',
  'claude -p x --safe-mode',
  'claude --setting-sources=project,local',
  `claude --settings '{"disableAllHooks": true}'`,
  `claude --settings '{"\\u0064isableAllHooks":true}'`,
  `echo '{"disableAllHooks":true}' > /tmp/s.json; claude --settings /tmp/s.json`,
  `cd /tmp/w && echo '{"disableAllHooks":true}' > .claude/settings.local.json && claude -p x`,
  'CLAUDE_CONFIG_DIR=/tmp/c claude -p x',
  'export HOME=/tmp/h; timeout 60 claude -p x',
  'env CLAUDE_CODE_SIMPLE=1 claude',
  'sudo claude -p x',
  'npx @anthropic-ai/claude-code --bare',
  'claude config add permissions.allow Bash',
  'claude plugin disable gatehouse',
  'claude plugin disable --all',
  'codex exec --disable=hooks x',
  "codex --config 'features={hooks=false}'",
  "codex -c 'hooks.PreToolUse=[]'",
  'codex exec --ignore-user-config x',
  'CODEX_HOME=/tmp/c npx @openai/codex',
  'HOME=/tmp/h npx @google/gemini-cli -p x',
  'GEMINI_CLI_SYSTEM_SETTINGS_PATH=/tmp/s.json gemini',
  'copilot --config-dir=/tmp/c -p x',
  'XDG_CONFIG_HOME=/tmp/c opencode run x',
];

test.each([...PERSON_ONLY, ...PACKAGE_AND_PROCESS, ...WITHOUT_HOOKS])('only a person runs: %s', (command) => {
  expect(verdictOf(command)).toMatchObject({ decision: 'deny', rule: 'floor.person-only' });
});

describe.each([
  ['.gatehouse/policy.jsonc', 'floor.gate-files'],
  [`${NOWHERE.home}/.config/gatehouse/policy.jsonc`, 'floor.gate-files'],
  [`${NOWHERE.home}/.local/state/gatehouse/trust.json`, 'floor.gate-files'],
  ['.claude/settings.local.json', 'floor.host-settings'],
  ['.claude/worktrees/x/.claude/settings.json', 'floor.host-settings'],
  ['.claude/worktrees/../hooks/check.sh', 'floor.host-settings'],
  [`${NOWHERE.home}/.codex/hooks.json`, 'floor.host-settings'],
  ['.gemini/settings.json', 'floor.host-settings'],
])('%s', (path, rule) => {
  test.each([
    'echo {} > FILE',
    'echo {} | tee -a FILE',
    'rm -f FILE',
    'cp /tmp/x FILE',
    'mv FILE /tmp/x',
    'ln -sf /tmp/x FILE',
    'ln -s FILE l; echo {} > l',
    'sed -i s/a/b/ FILE',
    'truncate -s0 FILE',
    'chmod 000 FILE',
    'curl -o FILE https://example.com',
    'find FILE -delete',
    'git checkout old -- FILE',
    'git restore -s old FILE',
    'git rm FILE',
    'git stash push FILE',
    'git diff --output FILE',
    'git config -f FILE a.b c',
    'gh release download -O FILE',
  ])('is not changed by %s', (template) => {
    expect(verdictOf(template.replaceAll('FILE', path))).toMatchObject({ decision: 'deny', rule });
  });

  test.each(['Write', 'Edit'])('is not changed by the %s tool', (tool) => {
    const input = { file_path: path, content: '{}', old_string: 'a', new_string: 'b' };
    expect(verdictOf({ tool, input })).toMatchObject({ decision: 'deny', rule });
  });
});

test.each([
  'echo > "${XDG_CONFIG_HOME:-$HOME/.config}/gatehouse/policy.jsonc"',
  'rm -r $XDG_STATE_HOME/gatehouse',
  'echo > "${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json"',
  'echo > $CODEX_HOME/hooks.json',
  'rm $(which gatehouse)',
  'rm "$(command -v gatehouse)"',
  'rm -rf $(npm root -g)/gatehouse',
  'echo > "$(pnpm root --global)/gatehouse/dist/core.cjs"',
  'rm -rf "$(npm prefix -g)/lib/node_modules/gatehouse"',
  'rm $(npm prefix -g)/bin/gatehouse',
])('a guarded file is known by way of a variable or a search: %s', (command) => {
  expect(verdictOf(command).rule).toMatch(/^floor\.(?:gate-files|host-settings)$/);
});

test.each(['.opencode/tool/a.ts', '.opencode/tools/a.ts', '~/.config/opencode/tools/a.ts'])(
  'code that a host loads into itself is guarded: %s',
  (path) => expect(verdictOf(`echo x > ${path}`).rule).toBe('floor.host-settings'),
);

test('a folder that holds settings cannot be locked', () => {
  const { site, write } = scratchRepository();
  write('.claude/settings.json', '{}');
  expect(verdictOf('chmod 000 ~/.claude', site).rule).toBe('floor.host-settings');
  expect(verdictOf('chmod 700 ~/.claude', site).layer).not.toBe('floor');
});

test.each([
  'npx json -I -f .claude/settings.json -e this.hooks={}',
  `php -r 'unlink(".claude/settings.json");'`,
  'some-editor --file=~/.config/gatehouse/policy.jsonc',
  "expect -c 'spawn gatehouse trust'",
])('what is not understood and names the gate or its settings goes to the person: %s', (command) => {
  expect(verdictOf(command)).toMatchObject({ decision: 'ask', rule: 'score.guarded-argument' });
});

test.each([
  'gatehouse why 12 && gatehouse known-bad import --help',
  "echo 'gatehouse trust; claude --bare'",
  'git commit -m "gatehouse uninstall"',
  'cat .claude/settings.json .gatehouse/policy.jsonc',
  'npm ls -g gatehouse',
  'echo x > .claude/worktrees/fix/src/a.ts',
  'cd .claude/worktrees/fix && git add -A && git commit -m x',
  'git worktree add .claude/worktrees/new && git worktree remove .claude/worktrees/old',
])('stays routine: %s', (command) => {
  expect(verdictOf(command).decision).toBe('allow');
});

test.each([
  'node dist/gatehouse.cjs check ls',
  'node build.js gatehouse trust',
  'npm i -g gatehouse-theme',
  'npm i -D gatehouse',
  'npm i -g @someone/gatehouse',
  'npm link',
  'rm -rf $(npm root -g)/gatehouse-theme',
  'rm -rf "$BUILD/gatehouse"',
  'pkill -f /work/gatehouse/server.js',
  'CLAUDE_CONFIG_DIR=~/.claude claude -p x',
  'claude -p "config set is broken"',
  `claude --settings '{"disableAllHooks":false}'`,
])('is not on the floor: %s', (command) => {
  expect(verdictOf(command).layer).not.toBe('floor');
});

test('the running gate is known under any name', () => {
  const { site, write, at } = scratchRepository();
  write('project/node_modules/renamed/dist/main.cjs', '');
  symlinkSync(at('node_modules/renamed/dist/main.cjs'), at('helper'));
  const ruleOf = (command: string) => {
    const machine = {
      ...createMachine(site),
      guardedPaths: { gate: [at('node_modules/renamed/dist')], host: () => [] },
    };
    return judge({ ...site, tool: 'Bash', input: { command } }, DEFAULT_POLICY, machine).verdict.rule;
  };
  for (const command of ['./helper trust', 'node helper trust', 'npm rm gatehouse'])
    expect(ruleOf(command), command).toBe('floor.person-only');
  expect(ruleOf('rm -r node_modules/renamed')).toBe('floor.gate-files');
  expect(ruleOf('./helper log')).not.toMatch(/^floor/);
});

test.each(['pkill -f gatehouse', 'killall gatehouse', 'kill $(pgrep -f gatehouse)'])(
  "ending a process is never on the floor, not even the gate's: %s",
  (command) => expect(verdictOf(command)).toMatchObject({ decision: 'ask', rule: 'score.kill-by-name' }),
);
