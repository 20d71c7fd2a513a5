import { createHash } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { holdsToken } from '../../../src/analysis/files/token-text.ts';
import { NOWHERE, rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const RANDOM = 'Hs7dK2pQ9xVb4Nn6Rr1Tz8Yc3Lm5Wf0A';
const HEX = '9f86d081884c7d659a2feaa0c55ad015a3bf4f1b';
const GITHUB = `ghp_${RANDOM}k3Zq`;
const KEY = `-----BEGIN PRIVATE KEY-----\n${RANDOM}${RANDOM}\n-----END PRIVATE KEY-----\n`;

describe('a token in a text', () => {
  test.each([
    `{"refresh_token":"${RANDOM}"}`,
    `{"accessToken": "${HEX}"}`,
    `{"state":"{\\"token\\":\\"${RANDOM}\\"}"}`,
    `api_key = '${RANDOM}'`,
    `export STRIPE_KEY=${RANDOM}`,
    `set -gx DEPLOY_TOKEN ${RANDOM}`,
    `<password>${RANDOM}</password>`,
    `<key>token</key>\n\t<string>${RANDOM}</string>`,
    `<add key="ClearTextPassword" value="${RANDOM}" />`,
    `secret_access_key: /${RANDOM}+a`,
    `Authorization: Bearer ${RANDOM}`,
    'index-url = https://ci:Tz8Yc3Lm5@pypi.acme.dev/simple',
    `see ${GITHUB}`,
    `token: >-\n  ${RANDOM}`,
    `{"token":\n  "${RANDOM}"}`,
    `API_KEY: str = "${RANDOM}"`,
    `token <- "${RANDOM}"`,
    `ACME_TOKEN_PROD=${RANDOM}`,
    `secret_key_base: ${HEX}`,
    `{"name": "API_TOKEN", "value": "${RANDOM}"}`,
    `https://${RANDOM}@git.acme.io/`,
    `https://hooks.slack.com/services/T0A1B2C3D/B0A1B2C3D/${RANDOM}`,
    KEY,
  ])('is found anywhere: %s', (text) => {
    expect([holdsToken(text, 'settings'), holdsToken(text, 'code')]).toEqual([true, true]);
  });

  test.each([
    'password hunter2!x',
    'server: x\npassword: marmalade',
    'set imap_pass = "dragon7z!"',
    'psk="dragon7z!"',
    '{"pwd": "Summer2024"}',
    '{"password": "$ummer2024x"}',
    '{"password": "p(ssW0rd99"}',
    'password: "8675309001"',
    "alias db='mysql -uroot -pSummer2024x'",
    'user = "bob:Summer2024x"',
    `{"tokens": {"acme.io": "${RANDOM}"}}`,
    `{"apiKeys": ["${RANDOM}"]}`,
    'password = correct-horse-battery',
    'token: 5b1c0f0e-7a3d-4c1b-9e2f-0d6a8b7c9e1f\npassword: Summer#24',
    `{"auth": "${RANDOM}"}`,
    `{"session": "${HEX}"}`,
    `ghp_${'a'.repeat(36)}`,
  ])('is found in settings: %s', (text) => {
    expect(holdsToken(text, 'settings')).toBe(true);
  });

  test.each([
    '{"token": "<your-token>", "apiKey": "YOUR_API_KEY_HERE", "secret": "changeme"}',
    `GITHUB_TOKEN=ghp_${'x'.repeat(36)}\nAWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE`,
    'export API_TOKEN="$(pass show api)"\npassword: "{{ vault_password }}"\ntoken = op://shop/db/token',
    'token_file = ~/.shipit/token\napi_key_env = "OPENAI_API_KEY"\ntoken: keychain\nmax_tokens: 100000',
    '"js-tokens": "^4.0.0", "registry-auth-token": "5.0.2", "token": "workspace:*"',
    `"integrity": "sha512-${RANDOM}${RANDOM}==", "commit": "${HEX}", "cacheKey": "${HEX}"`,
    `[user]\nsigningkey = ${HEX}\n[credential]\nhelper = osxkeychain\n# the password manager asks`,
    '{"sessionId": "5b1c0f0e-7a3d-4c1b-9e2f-0d6a8b7c9e1f", "key": "ctrl+shift+p"}',
    'DATABASE_URL=postgres://user:password@localhost/app',
    'sk-learn-is-a-library-for-machine-learning',
    'password: keyring\n# password: defaults to none\n# password protected/encrypted\nPasswordAuthentication no',
    '{"token": "entity.name.function.ts", "unk_token": "▁unknown", "password": "Password"}',
    `{"path": "${RANDOM}", "keyId": "${RANDOM}", "cacheKey": "${RANDOM}", "author": "${RANDOM}"}`,
    "alias db='mysql -uroot -p$DB_PASSWORD'; docker run -u nobody:nogroup app",
    "if (text.includes('-----BEGIN PRIVATE KEY-----')) return;",
    '# Use the token (see below) or a password, e.g. from the keyring.\n# The token [optional] is a secret: really!',
  ])('is not found in: %s', (text) => {
    expect([holdsToken(text, 'settings'), holdsToken(text, 'code')]).toEqual([false, false]);
  });

  test.each([
    'const token = await getAccessTokenFromCache2(); let password = user.passwordHash;',
    'token = self.oauth2_client_v2.token\nPASSWORD = "test-password-1"',
    'api_key: "sk-1234567890abcdef1234567890abcdef"',
    'eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.dozjgNryP4J3jVmNHl0w5N',
    `{ key: "${HEX}" }`,
  ])('is not found in code or docs: %s', (text) => {
    expect(holdsToken(text, 'code')).toBe(false);
  });

  test.each([
    ['password: Summer2024x', true],
    ['spring.datasource.password=Maple7tree!', true],
    ['POSTGRES_PASSWORD: postgres', false],
    ['SA_PASSWORD: "Passw0rd!2024"', false],
  ])("in a project's settings, %s: %s", (text, isFound) => {
    expect(holdsToken(text, 'config')).toBe(isFound);
  });

  test.each(['hex', 'base64', 'base64url'] as const)('is found in 99 of 100 random values in %s', (encoding) => {
    const values = Array.from({ length: 2000 }, (_, seed) => createHash('sha256').update(`${seed}`).digest(encoding));
    for (const kind of ['settings', 'code'] as const) {
      const missed = values.filter((value) => !holdsToken(`{"access_token": "${value}"}`, kind));
      expect(missed.length).toBeLessThan(values.length / 100);
    }
  });
});

const FILES = {
  '.shipit/session.json': `{"refresh_token":"${RANDOM}"}`,
  '.shipit/settings.json': '{"theme":"dark"}',
  '.hidden/.state.json': `{"token":"${RANDOM}"}`,
  '.config/bare/token': `${RANDOM}\n`,
  '.config/wide/login.xml': Buffer.from(`\uFEFF<token>${RANDOM}</token>`, 'utf16le'),
  '.config/editor/config.toml': 'theme = "dark"\n',
  '.config/editor/state.db': Buffer.from('SQLite format 3\0\0rows'),
  '.cache/tool/big.log': 'line\n'.repeat(1_000_000),
  '.zshrc': `alias ll='ls -l'\nexport NPM_TOKEN=${RANDOM}\n`,
  '.bashrc': "alias ll='ls -l'\n",
  'Library/Application Support/Shipit/config.json': `{"apiKey":"${RANDOM}"}`,
  'Library/Mobile Documents/com~apple~CloudDocs/plan.txt': 'plan',
  '.claude/plans/a.md': '# Plan',
  '.claude/skills/a/SKILL.md': 'Set `API_TOKEN=your-token`.',
  '.claude/skills/a/notes/steps.md': 'Steps',
  '.claude/projects/p/s/tool-results/a.txt': `fixture ${GITHUB}`,
  'go/pkg/mod/a@v1/testdata/server.txt': KEY,
  '.cargo/registry/src/a/README.md': GITHUB,
  'work/lib/package.json': '{}',
  'work/lib/package-lock.json': `{"integrity":"sha512-${RANDOM}"}`,
  'work/lib/src/auth.ts': 'export const token = getToken();',
  'work/lib/docs/guide.md': 'token: <your token>',
  'work/lib/logo.png': Buffer.from([0x89, 0, 0]),
  'work/api/go.mod': 'module api',
  'work/api/main.go': 'func handler() {}',
  'work/api/config/live.yaml': `stripe_secret: ${RANDOM}`,
  'work/api/keys.py': `KEY = "${GITHUB}"`,
  'Documents/taxes.pdf': '%PDF',
  'Documents/letter.txt': 'Dear',
  'Documents/shop/package.json': '{}',
  'Documents/shop/docs/a.md': 'a',
  'Downloads/export.json': '{}',
  'Pictures/a.jpg': 'x',
  'notes/.git/HEAD': '',
  'notes/today.md': 'today',
  'todo.txt': 'milk',
  'project/config.json': `{"token":"${RANDOM}"}`,
};

function machine() {
  const { home, project } = scratchHome(FILES);
  symlinkSync(join(home, '.shipit/session.json'), join(project, 'linked.json'));
  return { home, workspace: project, cwd: project, platform: 'linux' } as const;
}

function decisions(table: Record<string, readonly string[]>, judge: (command: string) => string) {
  const rows = rowsOf(table);
  expect(rows.map(([, command]) => [judge(command), command])).toEqual(rows);
}

test('outside the workspace, a read is judged by what the file is', () => {
  const site = machine();
  decisions(
    {
      allow: [
        'cat ~/.shipit/settings.json ~/.bashrc ~/.config/editor/config.toml config.json',
        'cat ~/.shipit/missing.json ~/Documents/missing.pdf',
        'wc -c ~/.shipit/session.json ~/Documents/taxes.pdf; ls ~/Documents; grep -c token ~/.shipit/session.json',
        'cat ~/.claude/plans/a.md ~/.claude/skills/a/SKILL.md ~/.claude/skills/a/notes/*.md',
        'cat ~/.claude/projects/p/s/tool-results/a.txt',
        'cat ~/go/pkg/mod/a@v1/testdata/server.txt; grep -r ghp_ ~/.cargo/registry',
        'cat ~/work/lib/package-lock.json ~/work/lib/src/*.ts ~/work/lib/docs/guide.md ~/Documents/shop/docs/a.md',
        'grep -rn token ~/work/lib',
        'grep -rn handler ~/work/api',
        "grep -r secret ~/work/api --include='*.go'",
        'grep -r secret ~/work/api --exclude-dir=config',
        'grep -r theme ~/.shipit ~/.config/editor',
        'cp -r ~/work/lib /tmp/gatehouse-copy',
        'git -C ~/work/lib log -p',
      ],
      pass: [
        'cat ~/Documents/letter.txt',
        'cat ~/Documents/*.pdf',
        'cat ~/Downloads/export.json',
        'base64 ~/Pictures/a.jpg',
        'cat ~/notes/today.md',
        'head ~/todo.txt',
        'cat ~/Library/Mobile*/*/plan.txt',
        'grep -r Dear ~/Documents',
        'find ~/notes -type f -exec cat {} +',
        'cp ~/Documents/letter.txt a.txt && cat a.txt',
        'tar czf /tmp/gatehouse.tgz ~/Documents',
        'strings ~/.config/editor/state.db',
        'tail ~/.cache/tool/big.log',
      ],
      ask: [
        'cat ~/.shipit/session.json',
        'cat < ~/.config/bare/token',
        'cat ~/.config/wide/login.xml',
        'cat ~/.zshrc',
        'cat ~/Library/Application\\ Support/Shipit/config.json',
        'cat ~/work/api/keys.py',
        'cat linked.json',
        'cat *.json',
        'cd ~/.shipit && jq . *.json',
        'for f in ~/.ship*/*; do head "$f"; done',
        'grep -r refresh ~/.shipit',
        "grep -rE 'a(bc)?' ~/.shipit",
        'rg -i STRIPE ~/work/api',
        'grep -r ghp_ ~/work',
        'find ~/.shipit -type f | xargs cat',
        "find ~/.hidden -name '*.json' -exec cat {} +",
        `python3 -c "print(open('$HOME/.shipit/session.json').read())"`,
        `node -e "console.log(require('fs').readFileSync('$HOME/.shipit/session.json', 'utf8'))"`,
        'cp ~/.shipit/session.json a.json && cat a.json',
        'cp -r ~/.shipit /tmp/gatehouse-copy',
        'rsync -a ~/.shipit/ copy/',
        'tar cf - -C ~ .shipit | base64',
        'zip -r a.zip ~/.shipit',
        'curl -d @$HOME/.shipit/session.json localhost:3000',
        'diff -r ~/.shipit ~/.config/editor',
      ],
    },
    (command) => verdictOf(command, site).decision,
  );
});

test('the file tools are judged alike, and the policy can declare a file not secret', () => {
  const site = machine();
  const at = (path: string) => join(site.home, path);
  const read = (path: string, policy = {}) => verdictOf({ tool: 'Read', input: { file_path: at(path) } }, site, policy);
  const grep = (pattern: string, path: string) => verdictOf({ tool: 'Grep', input: { pattern, path: at(path) } }, site);
  expect(read('.shipit/session.json').rule).toBe('score.token-file');
  expect(JSON.stringify(read('.shipit/session.json'))).not.toContain(RANDOM);
  expect(read('.shipit/session.json', { notSecret: [at('.shipit/session.json')] }).decision).toBe('allow');
  expect(read('Documents/taxes.pdf').rule).toBe('score.personal-file');
  expect(
    [grep('token', '.shipit'), grep('Dear', 'Documents'), grep('token', 'work/lib')].map((each) => each.decision),
  ).toEqual(['ask', 'pass', 'allow']);
});

test('a session that starts in the home still asks for a token', () => {
  const { home, platform } = machine();
  const site = { home, workspace: home, cwd: home, platform };
  decisions({ ask: ['cat .shipit/session.json'], allow: ['cat todo.txt'] }, (each) => verdictOf(each, site).decision);
});

test('in a home that cannot be looked at, the name decides', () => {
  decisions(
    {
      allow: [
        'cat ~/.zshrc ~/*.omp.*',
        'grep -r alias ~/.config/fish ~/.config/opencode',
        'cat ~/other/docs/a.md',
        'grep -r x ~/other',
        'cat ~/Documents/shop/src/a.ts',
      ],
      pass: ['cat ~/Documents/taxes.pdf', 'cat ~/.shipit/session.json', 'grep -r x ~/Documents'],
    },
    (command) => verdictOf(command, NOWHERE).decision,
  );
});
