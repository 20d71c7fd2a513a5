import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { RenderedEffect } from '../../../src/core/verdict.ts';
import { toRecord } from '../../../src/state/ledger/record.ts';
import { createRedactor } from '../../../src/state/redaction/redact.ts';
import { judged } from '../../support/ledger-records.ts';

const redact = (text: string) => createRedactor().text(text, 8000).text;
const FILLER = 'Ab1'.repeat(12);

function finding(change: Partial<RenderedEffect>): RenderedEffect {
  const span = { start: 0, end: 1 };
  const ruling = { decision: 'allow', layer: 'routine', rule: 'routine.read' } as const;
  return { kind: 'read', summary: 'reads', place: { kind: 'local' }, reversible: true, span, ...ruling, ...change };
}

describe('text', () => {
  test.each([
    ...['ghp_', 'github_pat_', 'glpat-', 'sk-ant-api03-', 'sk_live_', 'npm_', 'xoxb-', 'AIza', 'hf_', 'ya29.'].map(
      (prefix) => `echo «${prefix}${FILLER}» > x`,
    ),
    `id «AKIA${'A2'.repeat(8)}».`,
    `«eyJ${FILLER}.${FILLER}.${FILLER}» x`,
    'DB_PASSWORD=«x» npm start',
    'export PGPASSWORD="«two words»"; psql',
    "STRIPE_KEY='«$ecret»' GH_TOKEN=«abc»&&ls",
    '$env:API_TOKEN = "«abc»"',
    'tool --password «abc» --api-key=«def» --verbose',
    'aws configure set aws_secret_access_key «abc/def+g»',
    'npm config set //registry.npmjs.org/:_authToken «abc»',
    'curl -H "Authorization: Bearer «abc»" example.com',
    "curl -H 'authorization: Basic «YTpi»' -H 'X-Api-Key: «abc»' example.com",
    'curl -H "Authorization: «abc»" -H "Cookie: a=«abc»; b=«def»"',
    'curl -su admin:«abc» example.com',
    'psql postgres://user:«p@ss»@db/app',
    `git clone https://«${FILLER}»@example.com/x`,
    'curl "https://example.com/?a=1&access_token=«abc»&b=2"',
    `https://hooks.slack.com/services/«T0/B0/${FILLER}»`,
    'mysql -u root -p«abc» app',
    'docker login -u me -p «abc» example.com',
    'sshpass -p «abc» ssh host',
    'gh secret set NAME --body "«abc»"',
    "ALTER USER me WITH PASSWORD '«abc»'",
    '{"clientSecret": "«a\\"b»", "user": "me"}',
    'curl -d "{\\"password\\":\\"«a b»\\"}"',
    'run(["tool", "--token", "«abc»"])',
    'password: «abc»\nuser: me',
    'Server=db;Pwd=«abc»;',
    `cat <<E\n«-----BEGIN OPENSSH PRIVATE KEY-----\n${FILLER}\n-----END OPENSSH PRIVATE KEY-----»\nE`,
    `«-----BEGIN PRIVATE KEY-----\n${FILLER}»`,
    'TOKEN=«abcde1»; echo «abcde1»',
    'TOKEN="$(login --password «abc»)"',
    'git commit -m "Fix the token refresh" --author me',
    'grep "password=" file; echo "done"',
    'TOKEN=$(gh auth token) API_KEY="$OTHER" run',
    'curl -H "Authorization: Bearer $GH_TOKEN" https://example.com:8080/a@b',
    'docker login --password-stdin example.com; docker run -u 1000:1000 -p 80:80 app',
    'PWD=/a TOKEN_FILE=/b max_tokens=5 sort --key=2; mkdir -p task-list-of-everything-to-do',
    'date -u +%H:%M; ssh -o StrictHostKeyChecking=no host; tool --pwd /a',
    "git -c credential.helper='!sh x.sh' fetch",
    'if (token == null) cat secrets/a.txt',
  ])('%s', (marked) => {
    expect(redact(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«[^»]*»/g, '[redacted]'));
  });

  test('a span outside secrets still points at its text', () => {
    const word = fc.oneof(
      fc.stringMatching(/^[a-f]{1,5}$/),
      fc.stringMatching(/^[g-m]{1,30}$/).map((secret) => `TOKEN=${secret}`),
    );
    fc.assert(
      fc.property(fc.array(word), fc.array(word), fc.integer({ min: 20, max: 400 }), (before, after, limit) => {
        const head = before.map((each) => `${each} `).join('');
        const { text, move } = createRedactor().text(`${head}«here» ${after.join(' ')}`, limit, head.length);
        const { start, end } = move({ start: head.length, end: head.length + 6 });
        expect(text.slice(start, end)).toBe('«here»');
        expect(text).not.toMatch(/=[g-z]/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('a record', () => {
  test('loses a secret wherever it turns up, whole or cut short', () => {
    const command = 'PASSWORD=hunter2hunter2; curl example.com/$PASSWORD';
    const span = { start: command.indexOf('curl'), end: command.length };
    const effects = [finding({ summary: 'fetches example.com/hunter2h…', span })];
    const record = toRecord(judged(command, { reason: 'Fetches /hunter2hunter2.', span, effects }));
    expect(JSON.stringify(record)).not.toContain('hunter2');
    expect(record.subject.slice(record.span?.start, record.span?.end)).toBe('curl example.com/$PASSWORD');
    expect(record.effects[0]?.span).toEqual(record.span);
  });

  test("loses the secrets in a tool's fields", () => {
    const input = { a: { apiKey: 1234, n: 1 }, args: ['--token', 'x', 'y'], env: [{ name: 'DB_PASS', value: 'x' }] };
    expect(toRecord(judged('', {}, { tool: 'mcp__x__y', input })).call?.input).toEqual({
      a: { apiKey: '[redacted]', n: 1 },
      args: ['--token', '[redacted]', 'y'],
      env: [{ name: 'DB_PASS', value: '[redacted]' }],
    });
  });

  test.each([
    ['Write', { content: 'x' }],
    ['Edit', { old_string: 'x', new_string: 'y' }],
    ['MultiEdit', { edits: [{ old_string: 'x', new_string: 'y' }] }],
    ['NotebookEdit', { new_source: 'x' }],
  ])('of %s holds no file content', (tool, content) => {
    const record = toRecord(judged('', {}, { tool, input: { file_path: '/a', ...content } }));
    expect(record.call?.input).toEqual({ file_path: '/a' });
  });

  test('is bounded, and keeps what decided the call', () => {
    const long = '\u0001'.repeat(500_000);
    const span = { start: long.length, end: long.length + 4 };
    const effects = Array.from({ length: 1000 }, (_, index) =>
      finding({
        summary: long,
        rule: long,
        place: { kind: 'ssh', name: long },
        decision: index < 999 ? 'allow' : 'deny',
      }),
    );
    const deep = JSON.parse(`${'['.repeat(2000)}${']'.repeat(2000)}`);
    const input = { deep, command: `${long}here${long}`, [long]: 1, list: Array(100_000).fill(long) };
    const call = { input, cwd: long, home: long, workspace: long, session: long, tool: long };
    const record = toRecord(judged('', { span, effects, reason: long, next: long }, call));
    expect(Buffer.byteLength(JSON.stringify(record))).toBeLessThan(512 * 1024);
    expect(record.subject.slice(record.span?.start, record.span?.end)).toBe('here');
    expect([record.effects.at(-1)?.decision, record.omittedEffects]).toEqual(['deny', 970]);
  });
});
