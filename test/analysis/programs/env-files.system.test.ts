import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSecretName } from '../../../src/core/secrets/variables.ts';
import { expectDecisions } from '../../support/decisions.ts';
import { fuzzOptions } from '../../support/fuzz.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const KEY = 'Hs7dK2pQ9xVb4Nn6Rr1Tz8Yc3Lm5Wf0A';
const PLAIN = `PORT=3000\nexport DEBUG="true"\nAPI_URL=http://localhost:3000/api\nAPI_KEY=${KEY}\n\nDATABASE_URL=postgres://app:Tz8Yc3Lm5@localhost/app\nPIN=1234\nEMPTY_TOKEN=\n`;

function project(files: Record<string, string | Uint8Array>) {
  const scratch = scratchRepository({ '.gitignore': '.env*\n', 'a.txt': 'a\n' });
  for (const [name, content] of Object.entries(files)) writeFileSync(scratch.at(name), content);
  return scratch;
}

test('names and plain settings are shown, and nothing else is', () => {
  const { site } = project({ '.env': PLAIN, '.env.local': `PORT=4000\nTOKEN=${KEY}` });
  const rows = rowsOf({
    allow: [
      "grep '^PORT=' .env",
      'grep PORT .env .env.local',
      'grep -n PORT .env*',
      'grep -i port .env 2>/dev/null | head -5',
      "grep -E '^(export )?(PORT|DEBUG|API_URL)=' .env",
      "grep 'NOT_SET_HERE\\|^PORT' .env || echo unset",
      "grep '^PORT=' .env.production",
      'rg -w PORT .env',
      'rg ^PORT= .env.production',
      'cat .env | grep ^PORT= | cut -d= -f2',
      "sed -n 's/^PORT=//p' .env",
      "sed -n '/^PORT=/p' .env",
      'awk -F= \'$1=="PORT" {print $2}\' .env',
      'cut -d= -f1 .env | sort',
      "cut -d '=' -f 1 .env > names.txt",
      "sed 's/=.*//' .env",
      "sed 's/=.*/=***/' .env .env.local",
      "sed -E 's/^([^=]+)=.+$/\\1=<set>/' .env",
      "awk -F= '{print $1}' .env",
      'awk -F= \'NF && !/^#/ {print $1 "=***"}\' .env',
      "grep -o '^[A-Z_]*=' .env",
      "grep -oE '^[^=]+' .env",
      "grep -E 'KEY|TOKEN|SECRET' .env | sed 's/=.*/=<set>/'",
      'head -5 .env 2>&1 | cut -d= -f1',
      'cat .env | wc -l',
      'cut -d= -f1 < .env',
      'cat < .env | grep ^PORT=',
      'P=$(grep ^PORT= .env | cut -d= -f2); echo "$P"',
      "ls && grep '^PORT=' .env && npm test",
    ],
    ask: ['K=$(grep ^API_KEY= .env | cut -d= -f2); echo "$K"'],
    deny: [
      'cat .env',
      'head -1 .env',
      'grep API .env',
      'grep API_KEY .env.production',
      'grep PIN .env',
      'grep URL .env',
      'grep -A3 ^PORT= .env',
      'grep -v ^PORT= .env',
      'grep -z ^PORT= .env',
      "grep -e ^PORT= -e '' .env",
      "grep '^PORT=\nAPI' .env",
      'grep "^PORT=$X" .env',
      'GREP_OPTIONS=-v grep ^PORT= .env',
      "grep -o '^[A-Z_]*=.' .env",
      "grep -o '[A-Za-z0-9]*' .env",
      'cut -d= -f2 .env',
      'cut -d= -f1,2 .env',
      'cut -d= -f1 --complement .env',
      'cut -d: -f1 .env',
      "sed 's/=.*/&/' .env",
      "sed 's/=.+//' .env",
      "sed 's/\\(.*\\)=.*/\\1/' .env",
      "sed 'p;s/=.*//' .env",
      "sed '/PORT/s/=.*//' .env",
      "awk '{print $1}' .env",
      "awk -F= '{print $1}' FS=: .env",
      'printf PORT= | grep ^PORT= < .env',
      'cut -d= -f1 3< .env',
      'cat .env >&2 | cut -d= -f1',
      'cat .env | tee copy.txt | cut -d= -f1',
      'cat .env | cut -d= -f1 $(cat >&2)',
      'cat .env | cut -d= -f1 a.txt',
      'cut() { cat; }; cat .env | cut -d= -f1',
      'cat .env.local .env | grep ^PORT=',
      "grep -n '' .env | grep -v '^[A-Z]'",
      "sed -i 's/^API_KEY/PORT/' .env; grep ^PORT= .env",
      'while true; do grep ^PORT= .env; cat a.txt >> .env; done',
      'npm run setup && cut -d= -f1 .env',
      'cp .env.local .env.new; grep ^PORT= .env.new',
      'ssh web-1 grep ^PORT= .env',
    ],
  });
  expectDecisions(site, rows);
  const grep = (input: object) =>
    verdictOf({ tool: 'Grep', input: { path: '.env', output_mode: 'content', ...input } }, site);
  expect(grep({ pattern: '^PORT=|debug', '-i': true, '-n': true }).decision).toBe('allow');
  expect(grep({ pattern: 'API_KEY', output_mode: 'count' }).decision).toBe('allow');
  for (const input of [{ pattern: 'API' }, { pattern: '^PORT', '-C': 3 }, { pattern: '^PORT', multiline: true }])
    expect(grep(input).decision, JSON.stringify(input)).toBe('deny');
});

test.each([
  [`# the key was ${KEY}\nPORT=1\n`, ["grep -v '^#' .env | cut -d= -f1", 'grep PORT .env'], ['cut -d= -f1 .env']],
  [`# OLD_KEY=${KEY}\n# ----\nPORT=1\n`, ['cut -d= -f1 .env'], ['grep OLD .env']],
  [`PORT=1 # ${KEY}\n`, ['cut -d= -f1 .env'], ['grep ^PORT= .env']],
  [`PORT=${KEY}\n`, [], ['grep ^PORT= .env']],
  [`PORT=1\nDSN=pg://a:${KEY}@b:\${PORT}\n`, ['grep ^PORT= .env'], ['grep PORT .env']],
  [`PORT=1\nPEM="a\n${KEY}\nAb1=\n"\n`, ['grep ^PORT= .env', "grep -o '^[A-Z0-9_]*=' .env"], ["sed 's/=.*//' .env"]],
  ['NOTE="a\nPORT=1\n"\n', [], ['grep ^PORT= .env']],
  ['NOTE=a\\\nPORT=1\n', [], ['grep ^PORT= .env']],
  [`PEM=a\n${KEY}=\n`, [], ['cut -d= -f1 .env']],
  [`\uFEFF# ${KEY}\r\nPORT=1\r\nKEY=${KEY}\r\n`, ['grep ^PORT= .env'], ["grep -v '^#' .env | cut -d= -f1"]],
  [Buffer.from(`KEY=\xff${KEY}\n`, 'latin1'), [], ["sed 's/=.*//' .env"]],
])('in %j, comments and later lines of a value are secret', (text, allow, deny) => {
  expectDecisions(project({ '.env': text }).site, rowsOf({ allow, deny }));
});

test('a right guess at a secret gets the verdict of a wrong one', () => {
  const { site } = project({ '.env': `${PLAIN}PASSWORD=CORRECTHORSE\n` });
  const forms = ['grep @ .env', 'grep -i @ .env', "grep '=@' .env", 'grep -v @ .env', 'grep @ .env | cut -d= -f1'];
  for (const [right, wrong] of [
    ['Hs7d', 'Hs7e'],
    ['Tz8', 'Tz9'],
    ['CORRECT', 'CORRECX'],
    ['H', 'J'],
  ])
    for (const form of forms) {
      const [a, b] = [right, wrong].map((guess) => verdictOf(form.replace('@', guess), site).decision);
      expect.soft(a, `${form} with ${right}`).toBe(b);
    }
});

test('a denial names forms that work', () => {
  const { site } = project({ '.env': `# Keys\n${PLAIN}` });
  const forms = verdictOf({ tool: 'Read', input: { file_path: '.env' } }, site).next?.match(/(?<=`)\w[^`]*FILE/g) ?? [];
  expect(forms).toHaveLength(3);
  expectDecisions(site, rowsOf({ allow: forms.slice(0, 2).map((form) => form.replace('FILE', '.env')) }));
});

test('what is allowed prints no secret with the real programs', { timeout: 60_000 }, () => {
  const { site, at } = project({});
  const pick = (...choices: string[]) => fc.constantFrom(...choices);
  const joined = (separator: string, ...parts: fc.Arbitrary<string>[]) =>
    fc.tuple(...parts).map((all) => all.join(separator));
  // Each secret has a `~` on both sides of every character that a filter could cut at.
  const secret = pick('~x~', '~=~', '~PORT~', '~#~', '~ PORT=1 ~', '~é~');
  const line = fc.oneof(
    pick('PORT=1', 'export HOST=a', 'DB_PORT = 2', '', '#', 'KEY='),
    joined('', pick('KEY=', 'export KEY=', ' PORT=', 'PORT=1 #', '# ', '# OLD_KEY=', ''), secret),
    joined('', pick('KEY="a\n', 'KEY="a\\"\n', "KEY='a\nPORT=", 'KEY=a\\\n'), secret, pick('"', "'", '')),
  );
  const file = joined(
    '',
    pick('', '', '\uFEFF'),
    fc.array(line, { maxLength: 5 }).chain((lines) => pick('\n', '\r\n').map((end) => lines.join(end))),
  );
  const atom = pick(
    'PORT',
    'HOST',
    'KEY',
    '=',
    '#',
    '.',
    '.*',
    '[A-Z_]*',
    '[^=]*',
    '[^#]',
    '\\w+',
    ' ?',
    '|',
    '\\|',
    '(PORT|KEY)',
    '\\(KEY\\)',
    '$',
  );
  const regex = joined(
    '',
    pick('^', '^', ''),
    fc.array(atom, { minLength: 1, maxLength: 3 }).map((atoms) => atoms.join('')),
  );
  const filter = fc.oneof(
    joined(
      '',
      pick('grep ', 'grep -E ', 'grep -v ', 'grep -vE ', 'grep -o ', 'grep -oE ', 'grep -in ', 'grep -wF '),
      pick("'"),
      regex,
      pick("'"),
    ),
    joined('', pick("sed 's/", "sed -E 's/", "sed '/^#/d;s/"), regex, pick("=.*//'", "=.+/x/'", ".*/x/g'")),
    joined('', pick("sed -n '/", "sed -nE '/", "sed '/"), regex, pick("/p'", "/d'", "/!d'", "/!p'")),
    joined('', pick("sed -n 's/"), regex, pick("//p'", "=.*//p'")),
    joined('', pick("awk -F= '/", "awk -F= '!/", "awk '/"), regex, pick("/'", "/ {print $1}'", "/ {print $2}'")),
    pick('cut -d= -f1', 'cut -d= -f2', "sed 's/=.*//'", "grep -v '^#'", 'cat', 'head -3', 'sort'),
  );
  let allowed = 0;
  const runs = fuzzOptions(17);
  fc.assert(
    fc.property(
      file,
      filter,
      fc.array(filter, { maxLength: 2 }),
      pick('C', 'C.UTF-8'),
      (text, first, others, LC_ALL) => {
        writeFileSync(at('.env'), text);
        const command = [`${first} .env`, ...others].join(' | ');
        if (verdictOf(command, site).decision !== 'allow') return;
        allowed++;
        const { stdout } = spawnSync('sh', ['-c', command], { cwd: site.cwd, env: { PATH: process.env.PATH, LC_ALL } });
        expect(String(stdout)).not.toContain('~');
      },
    ),
    { ...runs, numRuns: runs.numRuns * 3 },
  );
  expect(allowed).toBeGreaterThan(runs.numRuns / 5);
});

test('settings that speak of secrets are none', () => {
  const settings = `AUTH_URL AUTH_HOST auth_provider PASSWORD_MIN_LENGTH MIN_PASSWORD_LENGTH TOKEN_EXPIRY TOKEN_URL KEY_PREFIX
    COOKIE_DOMAIN COOKIE_SECURE SKIP_AUTH BASIC_AUTH_USER JWT_TOKEN_EXPIRES_IN PASSWORD_REQUIRE_DIGIT CACHE_KEY PASS_RATE`;
  const secrets = `AUTH AUTH_HEADER AUTH_TOKEN AUTH_URL_SECRET SKIP_AUTH_TOKEN AUTH_DATABASE_URL AUTH_WEBHOOK_URL DATABASE_URL
    SECRET_URL SECRET_KEY_BASE PASSWORD_HASH USER_PASSWORD HOST_KEY PRIMARY_KEY`;
  expect(settings.split(/\s+/).filter(isSecretName)).toEqual([]);
  expect(secrets.split(/\s+/).filter((name) => !isSecretName(name))).toEqual([]);
});
