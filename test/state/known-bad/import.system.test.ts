import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listHome, osv, range, zipOf } from '../../support/known-bad.ts';
import { BIN } from '../../support/scratch-home.ts';

const EVIL = osv('MAL-1', 'npm', 'evil');
const SNAKE = osv('MAL-2', 'PyPI', 'Bad_Snake', { versions: ['1.0'] });
const BOTH = ['npm evil all MAL-1', 'pypi bad-snake 1.0 MAL-2'];
const HASH = 'ab'.repeat(32);

describe('OSV', () => {
  test.each([
    ['an array', () => [EVIL, SNAKE]],
    ['an answer of the API', () => ({ vulns: [EVIL, SNAKE] })],
    ['a zip', () => zipOf({ 'a/1.json': EVIL, '2.json': SNAKE, 'README.md': '#', '__MACOSX/._2.json': '\0' })],
    ['a stored zip', () => zipOf({ '1.json': EVIL, '2.json': SNAKE }, { compress: false })],
    ['a zip64', () => zipOf({ '1.json': EVIL, '2.json': SNAKE }, { forceZip64Format: true })],
  ])('reads %s, whatever the file is called', async (_, content) => {
    const home = listHome();
    expect(home.importFile('feed', await content())).toMatchObject({ status: 0, stderr: '' });
    expect(home.listed()).toEqual(BOTH);
  });

  test('reads a folder with all below it', () => {
    const home = listHome({ 'db/npm/evil/1.json': EVIL, 'db/2.JSON': SNAKE, 'db/LICENSE': 'x', 'db/.git/x.json': '' });
    expect(home.run(['known-bad', 'import', '../db']).status).toBe(0);
    expect(home.listed()).toEqual(BOTH);
  });

  test('takes malware only', () => {
    const home = listHome();
    const { stdout } = home.importFile('all.json', [
      osv('GHSA-1', 'npm', 'merely-vulnerable', undefined, { database_specific: { cwe_ids: ['CWE-79'] } }),
      osv('GHSA-2', 'npm', 'trojan', undefined, { database_specific: { cwe_ids: ['CWE-506'] } }),
      osv('RUSTSEC-1', 'crates.io', 'rusty', { database_specific: { categories: ['malicious'] } }),
      osv('MAL-3', 'NuGet', 'elsewhere'),
    ]);
    expect(stdout).toContain('2 listed, 0 withdrawn, 2 skipped');
    expect(home.listed()).toEqual(['crates rusty all RUSTSEC-1', 'npm trojan all GHSA-2']);
  });

  test.each([
    [[{ introduced: '1.0.0' }], '>=1.0.0'],
    [[{ introduced: '0' }, { last_affected: '1.2.0' }], '<=1.2.0'],
    [[{ last_affected: '1.2.0' }, { introduced: '1.2.0' }], '>=1.2.0 <=1.2.0'],
    [[{ introduced: '1.10.0' }, { fixed: '1.9.0' }, { introduced: '1.2.0' }], '>=1.2.0 <1.9.0, >=1.10.0'],
  ])('reads the events %j as %s', (events, versions) => {
    const home = listHome();
    home.importFile('1.json', osv('MAL-1', 'npm', 'evil', range(...events)));
    expect(home.listed()).toEqual([`npm evil ${versions} MAL-1`]);
  });

  test('an import adds, a withdrawal removes, and an older copy does not undo it', () => {
    const home = listHome();
    home.importFile('1.json', EVIL);
    home.importFile('2.json', SNAKE);
    expect(home.listed()).toEqual(BOTH);
    home.importFile('3.json', { id: 'MAL-1', modified: '2025-02-01T00:00:00Z', withdrawn: '2025-02-01T00:00:00Z' });
    expect(home.listed()).toEqual(BOTH.slice(1));
    home.importFile('1.json', EVIL);
    expect(home.listed()).toEqual(BOTH.slice(1));
    home.importFile(
      '4.json',
      osv('MAL-1', 'npm', 'evil', { versions: ['2.0.0'] }, { modified: '2025-03-01T00:00:00Z' }),
    );
    expect(home.listed()).toEqual(['npm evil 2.0.0 MAL-1', BOTH[1]]);
  });

  test('imports at the same time lose nothing', async () => {
    const home = listHome();
    const imports = [1, 2, 3, 4].map((n) => {
      const file = home.write(`${n}.json`, osv(`MAL-${n}`, 'npm', `evil-${n}`));
      return once(spawn(process.execPath, [BIN, 'known-bad', 'import', file], { env: { HOME: home.home } }), 'exit');
    });
    await Promise.all(imports);
    expect(home.listed()).toHaveLength(4);
  });
});

describe("a team's list", () => {
  const CLEAN = 'ecosystem,name,version,id\nnpm,evil,,T-1\npypi,Bad_Snake,1.0,T-2\n';
  const ROWS = [
    { ecosystem: 'npm', name: 'evil', id: 'T-1' },
    { Type: 'PyPI', Package: 'bad.snake', versions: ['1.0'], id: 'T-2' },
  ];

  test.each<[string, string, string | object]>([
    ['clean', 'csv', CLEAN],
    ['with a BOM and CRLF', 'csv', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['with semicolons and a sep line', 'csv', `sep=;\n${CLEAN.replaceAll(',', ';')}`],
    ['as UTF-16 with tabs', 'txt', Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
    ['with a title, comments and empty rows', 'csv', `Blocked,,,\n,,,\n# ask us\n${CLEAN}\n,,,\n`],
    ['without a header', 'csv', CLEAN.replace(/.*\n/, '')],
    [
      'with other columns',
      'csv',
      'ID,Notes,Package Name,Version(s),Registry\nT-1,"a, ""b""\nc", evil ,*,NPM\nT-2,,bad-snake==1.0,,pip',
    ],
    ['as JSON', 'json', ROWS],
    ['as wrapped JSON with comments', 'json', `\uFEFF// ours\n{"blocked": ${JSON.stringify(ROWS)},}`],
  ])('%s', (_, extension, content) => {
    const home = listHome();
    expect(home.importFile(`team.${extension}`, content)).toMatchObject({ status: 0, stderr: '' });
    expect(home.listed()).toEqual(['npm evil all T-1', 'pypi bad-snake 1.0 T-2']);
  });

  test('holds several versions, ranges, skills, sources and hashes, under the name of the file', () => {
    const home = listHome();
    const rows = [
      'kind,name,version,url,sha256',
      'npm,@a/b,"1.0.1, 1.0.2",https://npmjs.com',
      'pypi,c,">=1.0, <2"',
      `skill,Helper,,git@github.com:Evil/skills.git,${HASH.toUpperCase()}`,
      'MCP server,my.server',
    ];
    home.importFile('team.csv', rows.join('\n'));
    expect(home.listed()).toEqual([
      'mcp my_server all team.csv',
      'npm @a/b 1.0.1, 1.0.2 team.csv',
      'pypi c >=1.0, <2 team.csv',
      `sha256 ${HASH} all team.csv`,
      'skill helper all team.csv',
      'url github.com/evil/skills all team.csv',
    ]);
  });

  test('two lists may use one id, and a row can be withdrawn', () => {
    const home = listHome();
    home.importFile('a.csv', 'id,type,name\n1,npm,a');
    home.importFile('b.csv', 'id,type,name\n1,npm,b');
    expect(home.listed()).toHaveLength(2);
    home.importFile('a.csv', 'id,type,name,withdrawn\n1,npm,a,yes');
    expect(home.listed()).toEqual(['npm b all 1']);
  });

  test.each([
    ['maven,x,', '"maven" is not an ecosystem'],
    [',x,', 'x has no ecosystem'],
    ['npm,,1.0.0', 'it has no name'],
    ['npm,two words,', '"two words" is not a package name'],
    ['npm,x,1/2/2003', '"1/2/2003" is not a version'],
    ['pypi,x,"1,5"', '"1,5" is not a version'],
    ['npm,x,1.0.0,1.0.1', 'it has more cells than the header'],
    ['sha256,abc,', '"abc" is not a SHA-256'],
  ])('names the line of %s, and imports the rest', (row, cause) => {
    const home = listHome();
    const { status, stderr } = home.importFile('team.csv', `ecosystem,name,version\n${row}\nnpm,evil,`);
    expect(status).toBe(1);
    expect(stderr).toContain(`team.csv:2: ${cause}`);
    expect(home.listed()).toEqual(['npm evil all team.csv']);
  });
});

test.each<[string, () => string | object | Promise<Buffer>, string]>([
  ['cut.zip', async () => (await zipOf({ '2.json': SNAKE })).subarray(0, 90), 'not a readable zip'],
  ['cut.json', () => '{\n"id": "MAL-9",', 'on line 2'],
  ['odd.json', () => ({ id: 'MAL-9', affected: 'all' }), 'not an OSV record: affected'],
  ['number.json', () => '[{"ecosystem":"pypi","name":"x","version":1.10}]', 'must be in quotes'],
  ['notes.csv', () => 'a,b\n1,2', 'no header row'],
  ['empty.json', () => [], 'holds no OSV records'],
  ['team.xlsx', () => 'PK', 'Save the sheet as CSV'],
])('%s is refused, and the list stays as it was', async (name, content, cause) => {
  const home = listHome();
  home.importFile('1.json', EVIL);
  const before = readFileSync(home.list);
  const { status, stderr } = home.importFile(name, await content());
  expect(status).toBe(1);
  expect(stderr).toContain(name);
  expect(stderr).toContain(cause);
  expect(readFileSync(home.list)).toEqual(before);
});

test('status, list and remove', () => {
  const home = listHome();
  const run = (...args: string[]) => home.run(['known-bad', ...args]);
  expect(run('status').stdout).toContain('no list yet');
  expect(run('import', 'nowhere').stderr).toContain('nowhere does not exist');
  home.importFile('osv.json', [EVIL, SNAKE]);
  home.importFile('team.csv', 'type,name\nskill,a\x1b[2J\nskill,b');
  expect(JSON.parse(run('status', '--json').stdout)).toMatchObject({
    entries: 4,
    kinds: { npm: 1, pypi: 1, skill: 2 },
  });
  expect(run('list').stdout).not.toContain('\x1b');
  expect(JSON.parse(run('list', 'Bad.Snake', '--json').stdout)).toMatchObject({ id: 'MAL-2', versions: ['1.0'] });
  expect(run('remove', '../team.csv').stdout).toContain('Removed 2 entries');
  expect(run('remove', 'MAL-1').stdout).toContain('Removed 1 entry');
  expect(run('remove', 'MAL-1').status).toBe(1);
  expect(run('remove', 'BAD_snake').status).toBe(0);
  expect(home.listed()).toEqual([]);
});

test('a damaged list is reported, and kept when an import replaces it', () => {
  const home = listHome({ '.local/state/gatehouse/known-bad/list.bin': 'rubbish' });
  expect(home.run(['known-bad', 'status'])).toMatchObject({ status: 1, stderr: expect.stringContaining(home.list) });
  expect(home.importFile('1.json', EVIL).stderr).toContain('a new one was started');
  expect(home.listed()).toEqual(BOTH.slice(0, 1));
  expect(existsSync(`${home.list}.damaged`)).toBe(true);
});
