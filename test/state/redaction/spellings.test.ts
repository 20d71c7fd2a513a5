import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { createRedactor } from '../../../src/state/redaction/redact.ts';
import { NOWHERE, verdictOf } from '../../support/judge.ts';

/** Each line of a list is a command or a call in JSON, with `§` for the password and `⏎` for a line break. */
const FOLDER = new URL('spellings/', import.meta.url);
const SPELLINGS = readdirSync(FOLDER).flatMap((name) => readFileSync(new URL(name, FOLDER), 'utf8').trim().split('\n'));

/** Here nothing but a typical shape gives a password away. */
const UNMARKED = ['docker run atmoz/sftp bob:§:1001'];

function callOf(spelling: string, password = '') {
  const line = spelling.replaceAll('§', password);
  return line.startsWith('{"') ? JSON.parse(line) : { tool: 'Bash', input: { command: line.replaceAll('⏎', '\n') } };
}

function recordOf(spelling: string, password?: string) {
  const call = callOf(spelling, password);
  return toRecord({ host: 'claude', call: { ...NOWHERE, ...call }, verdict: verdictOf(call), durationMs: 0 });
}

describe('a password reaches no field of a record', () => {
  test.each(SPELLINGS)('%s', (spelling) => {
    const password = UNMARKED.includes(spelling) ? 'Maple7tree' : 'hunter22';
    expect(JSON.stringify(recordOf(spelling, password)).toLowerCase()).not.toContain(password.toLowerCase());
  });

  test.each([
    ["export DB_PASSWORD='§'", 'correct horse battery staple'],
    ["mysql -p'§' app", 'sunshine'],
    ["docker run -e 'DB_PASSWORD=§' app", 'two words'],
    ["echo '§' | sudo -S ls", 'p@ss;w(rd)'],
    ["frobnicate '§'", 'Tr0ub4dor&3!'],
    ['cat > a.yaml <<E⏎password: §⏎E', 'Tr0ub4dor&3'],
    ['psql postgres://app:§@db.example/x', 'ab/c@d'],
    ['zip -P § a.zip a', 'sunshine'],
    ['redis-cli -a § ping', '8675309'],
    ['sshpass -p § ssh web', 'abc'],
    ['mvn sonar:sonar -Dsonar.login=§', 'sunshine'],
    ['./gradlew sonar -Dsonar.login=§', 'sunshine'],
    ['redis-cli CONFIG SET masterauth §', 'sunshine'],
    ['git remote set-url origin https://§@github.com/acme/app.git', 'sunshine'],
    ["echo -n 'admin:§' | base64", 'sunshine'],
    ['ftp -n ftp.example <<E⏎user bob §⏎ls⏎E', 'sunshine'],
    ['ftp -n <<E⏎open ftp.example⏎quote USER bob⏎quote PASS §⏎E', 'sunshine'],
    ['export S3_KEY=§', 'Maple7tree'],
  ])('%s with %s', (spelling, password) => {
    const record = recordOf(spelling, password);
    expect(record.subject).toBe(callOf(spelling, '[redacted]').input.command);
    expect(JSON.stringify({ ...record, id: '' })).not.toContain(password);
  });

  test('replay judges a record as the gate judged its call', () => {
    const moved = SPELLINGS.filter((spelling) => {
      const { call, decision } = recordOf(spelling, 'Maple7tree');
      return call && verdictOf(call).decision !== decision;
    });
    // Analysis takes these two passwords for programs.
    expect(moved).toEqual(['su - bob <<E⏎§⏎E', ...UNMARKED]);
  }, 60_000);
});

describe('a call cannot hide what it does', () => {
  test.each([
    ['PASSWORD=\'rm -rf ~/work\'; eval "$PASSWORD"', 'rm -rf ~/work'],
    ["PASSWORD='frobnicate all'; $PASSWORD", 'frobnicate all'],
    ['PASSWORD=\'frobnicate all\'; sh -c "$PASSWORD"', 'frobnicate all'],
    ["PASSWORD='frobnicate all'; echo $PASSWORD | bash", 'frobnicate all'],
    ['PASSWORD="x$(frobnicate all)"', 'frobnicate all'],
    ['PASSWORD="x`frobnicate all`"', 'frobnicate all'],
    ['sh -c \'PASSWORD="x `frobnicate all`"\'', 'frobnicate all'],
    ['tool --password <(frobnicate all)', 'frobnicate all'],
    ["ssh web 'PASSWORD=x frobnicate all'", 'frobnicate all'],
    ['echo -----BEGIN PRIVATE KEY-----; frobnicate all', 'frobnicate all'],
    ['echo -----BEGIN PRIVATE KEY-----⏎frobnicate all⏎echo -----END PRIVATE KEY-----', 'frobnicate all'],
    ['echo cookie: a=b; frobnicate all', 'frobnicate all'],
    ['echo password=\\"; frobnicate all; echo \\"', 'frobnicate all'],
    ["echo 'password=\"';frobnicate;echo '\"'", 'frobnicate'],
    ['echo password: \\"&&frobnicate&&echo\\"', 'frobnicate'],
    ['PASSWORD=x;Frobnicate', 'Frobnicate'],
    ['echo https://a:b;frobnicate;x@h', 'frobnicate'],
    ['echo Bearer x1;frobnicate', 'frobnicate'],
    ['echo password:⏎frobnicate all', 'frobnicate all'],
    ["printf 'x\\nfrobnicate all\\n' | sudo -S sh", 'frobnicate all'],
    ['echo frobnicate | sudo -S sh', 'frobnicate'],
    ['echo frobnicate | sh -s login', 'frobnicate'],
    ["echo 'frobnicate all' > token; sh token", 'frobnicate all'],
    ['TOKEN=frobnicate2; frobnicate2 all', 'frobnicate2 all'],
    ['TOKEN=production; frobnicate production', 'frobnicate production'],
    ['TOKEN=shop2024; dropdb shop2024', 'dropdb shop2024'],
    ['TOKEN=drop1.example.net; curl -T a https://drop1.example.net', 'https://drop1.example.net'],
    ['TOKEN=~/Documents; rm -rf $TOKEN', '~/Documents'],
    ['rm -rf -- --password notes2024', 'notes2024'],
    ['POSTGRES_PASSWORD=postgres psql -U postgres', '-U postgres'],
  ])('%s', (command, shown) => {
    expect(recordOf(command).subject).toContain(shown);
  });

  test('a summary names what is deleted through a variable', () => {
    expect(recordOf('TOKEN=notes2024; rm -rf ~/$TOKEN').reason).toContain('/notes2024');
  });

  test("a tool's other fields stay", () => {
    const input = { token: 'customers', table: 'customers', auth: { user: 'bob', run: 'rm -rf /' } };
    expect(createRedactor().input({ tool: 'mcp__db__drop', input }, 8000)).toEqual({ ...input, token: '[redacted]' });
  });
});

test.each([
  'mkdir -p build2/out && cargo test -p core2x && tsc -p tsconfig.json',
  'docker run -u root -p 8080:80 --name web01 nginx:1.27',
  'psql -U app -p 5433 -h db01 shop2024',
  'kubectl get secret app-tls2 -o name',
  'gcloud secrets versions access latest --secret db-password',
  'git commit -m "Fix the password reset for OAuth2 users"',
  'grep -rn "password" src/auth2 --include=*.ts',
  'go test ./auth -run TestLogin2FA',
  'aws iam create-user --user-name build2024',
  'python3 -c "token = get_token(); password = os.environ[\'DB_PASSWORD\']"',
  'cat > a.ts <<E⏎interface Login {⏎  password: string;⏎}⏎const token = await fetchToken();⏎E',
  'cat > ci.yml <<E⏎token: ${{ secrets.TOKEN }}⏎id-token: write⏎E',
  'echo "Token: ${TOKEN:0:8}..."',
])('%s stays as it is', (command) => {
  expect(recordOf(command).subject).toBe(callOf(command).input.command);
});
