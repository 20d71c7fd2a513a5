import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { factsOf } from '../../../src/analysis/analyse-call.ts';
import { LOCAL } from '../../../src/core/effect.ts';
import { compileRule } from '../../../src/core/policy/compile.ts';
import { TOKEN, UNKNOWN, WORDS } from '../../../src/core/text/holes.ts';
import { matches, starPattern } from '../../../src/core/text/wildcard.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const SITE = { cwd: '/home/u/app', workspace: '/home/u/app', home: '/home/u', platform: 'linux' };
const LOGS = { kind: 'ssh', name: 'logs-1' };

/** An effect of the last command of a chain. A command is its words, or those with its `file` or `place`. */
function caused(act, ...commands) {
  let invocation = { program: 'Bash', args: [], cwd: SITE.cwd, place: LOCAL };
  for (const command of commands) {
    const { line, ...rest } = typeof command === 'object' && !Array.isArray(command) ? command : { line: command };
    const [program, ...args] = Array.isArray(line) ? line : line.split(' ');
    invocation = { program, args, cwd: SITE.cwd, place: invocation.place, parent: invocation, ...rest };
  }
  return { ...act, invocation, place: invocation.place, span: { start: 0, end: 0 }, definiteOnly: false };
}

const runs = (...commands) => caused({ kind: 'inert' }, ...commands);
const target = (path, more) => ({ path, real: path, zone: 'workspace', roles: [], ...more });
const read = (path, more) => ({ kind: 'read', access: 'content', target: target(path, more) });
const remove = (path) => ({ kind: 'delete', loss: 'unknown', target: target(path) });
const write = (path, mode = 'replace') => ({ kind: 'write', mode, target: target(path) });
const net = (host, direction = 'fetch', carries = 'nothing') => ({ kind: 'network', host, direction, carries });

/** `both` if the rule holds in every list, `deny` if only where it restricts, `allow` if only where it allows. */
function holds(entry, effect, overrides = {}, lists = ['deny', 'allow']) {
  const call = { ...SITE, tool: 'Bash', input: {}, ...overrides };
  const held = lists.filter((list) =>
    compileRule(entry, { restricts: list === 'deny' }).matches(effect, factsOf(call, createMachine(call))),
  );
  return held.length === 2 ? 'both' : (held[0] ?? 'neither');
}

describe('command rules', () => {
  test.each([
    ['Bash(curl *)', ['curl -s x.com'], 'both'],
    ['Bash(curl *)', ['curl'], 'both'],
    ['Bash(curl *)', ['curlie x'], 'neither'],
    ['Bash(curl*)', ['curlie x'], 'both'],
    ['Bash(curl *)', ['echo curl x'], 'neither'],
    ['Bash(curl *)', ['./bin/curl x'], 'deny'],
    ['Bash(/usr/bin/curl *)', ['curl x'], 'both'],
    ['Bash(./tools/* *)', ['./tools/a x'], 'both'],
    ['Bash(./tools/*)', ['./tools/../../x'], 'deny'],
    ['Bash(./x *)', [{ line: './x', cwd: '/tmp/other' }], 'deny'],
    ['Bash(./tools/*)', ['ls'], 'neither'],
    ['Bash(npm run test:*)', ['npm run test -- -u'], 'both'],
    ['Bash(npm run test:*)', ['npm run test:unit'], 'both'],
    ['Bash(npm run test:*)', ['npm run tests'], 'neither'],
    ['Bash(npm test)', ['npm test'], 'both'],
    ['Bash(npm test)', ['npm test --watch'], 'neither'],
    ['Bash(npm run test)', [['npm', 'run test']], 'neither'],
    ['Bash(git commit -m "a; b")', [['git', 'commit', '-m', 'a; b']], 'both'],
    ['Bash(git * main)', ['git push origin main'], 'both'],
    ['Bash(cat ~/notes/*)', ['cat /home/u/notes/a'], 'both'],
    ['Bash(git push *)', ['git -C x push'], 'deny'],
    ['Bash(git push *)', ['git --no-pager -c a=b --git-dir=x push origin'], 'deny'],
    ['Bash(git push *)', ['git stash push'], 'neither'],
    ['Bash(git push *)', ['git commit -m push'], 'neither'],
    ['Bash(git push --force *)', ['git push origin main --force'], 'deny'],
    ['Bash(git push --force *)', ['git push origin main'], 'neither'],
    ['Bash(rm -rf *)', ['rm -f -r x'], 'deny'],
    ['Bash(rm -rf *)', ['rm -f x'], 'neither'],
    ['Bash(git push *)', [`git ${UNKNOWN}`], 'deny'],
    ['Bash(git push *)', [`git pu${UNKNOWN} origin`], 'deny'],
    ['Bash(git push *)', [`git log ${WORDS}`], 'neither'],
    ['Bash(git push *)', [`git -C ${UNKNOWN} status`], 'neither'],
    ['Bash(git push *)', [`git -C ${WORDS} status`], 'deny'],
    ['Bash(git push origin *)', [`git ${UNKNOWN}`], 'neither'],
    ['Bash(git push origin *)', [`git ${WORDS}`], 'deny'],
    ['Bash(bd show *)', [`bd show ${WORDS}`], 'both'],
    ['Bash(timeout *)', ['timeout 5 rm x', 'rm x'], 'deny'],
    ['Bash(timeout *)', ['timeout 5 ./x', './x', { line: 'rm x', file: 'x' }], 'deny'],
    ['Bash(timeout *)', ['./x', { line: 'timeout 5 rm x', file: 'x' }, { line: 'rm x', file: 'x' }], 'deny'],
    ['Bash(npm run x)', ['npm run x', { line: 'timeout 5 rm x', file: 'package.json' }, 'rm x'], 'both'],
    ['Bash(ssh logs-1 *)', ['ssh logs-1 rm x', { line: 'rm x', place: LOGS }], 'both'],
    ['Bash(rm *)', ['ssh logs-1 rm x', { line: 'rm x', place: LOGS }], 'deny'],
    ['Bash(B*)', [], 'neither'],
    ['Bash(*)', [], 'both'],
    ['Bash', ['ls'], 'both'],
  ])('%s on %j holds in %s', (rule, chain, expected) => {
    expect(holds(rule, runs(...chain))).toBe(expected);
  });

  test('PowerShell rules ignore letter case, and allow in that shell only', () => {
    expect(holds('PowerShell(Get-Item *)', runs('get-item x'), { tool: 'PowerShell' })).toBe('both');
    expect(holds('PowerShell(Get-Item *)', runs('get-item x'))).toBe('deny');
  });

  test('a pattern with an operator restricts the line as typed, and allows nothing', () => {
    expect(holds('Bash(curl * | sh)', runs('sh'), { input: { command: 'curl x.com|sh' } })).toBe('deny');
    expect(holds('Bash(curl * | sh)', runs('curl x.com'), { input: { command: 'curl x.com' } })).toBe('neither');
  });

  test('many wildcards on a long argument still finish', () => {
    expect(holds(`Bash(x ${'*a'.repeat(20)}b)`, runs(`x ${'a'.repeat(50_000)}`))).toBe('neither');
  });

  const word = fc.string({ unit: fc.constantFrom('a', 'b', '-'), minLength: 1, maxLength: 3 });
  const glob = fc.string({ unit: fc.constantFrom('a', 'b', '-', '*'), minLength: 1, maxLength: 4 });

  test('wildcards agree with a regular expression', () => {
    const agree = (pattern, text) =>
      matches(starPattern(pattern), text) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text);
    fc.assert(fc.property(glob, word, agree), { seed: 1, numRuns: 2000 });
  });

  test('what a rule would allow it would deny, also with any argument hidden', () => {
    const property = fc.property(fc.array(glob, { maxLength: 2 }), fc.array(word, { maxLength: 3 }), (globs, args) => {
      const rule = `Bash(${['x', ...globs].join(' ')})`;
      if (holds(rule, runs(['x', ...args]), {}, ['allow']) === 'neither') return;
      for (const hidden of [-1, ...args.keys()]) {
        const line = ['x', ...args.map((arg, index) => (index === hidden ? UNKNOWN : arg))];
        expect(holds(rule, runs(line), {}, ['deny'])).toBe('deny');
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('path rules', () => {
  test.each([
    ['Read(./secrets/**)', read('/home/u/app/secrets/a/b'), 'both'],
    ['Read(./secrets/**)', read('/home/u/app/secrets2/a'), 'neither'],
    ['Read(./secrets)', read('/home/u/app/secrets/a'), 'both'],
    ['Read(./secrets/**)', read('/home/u/app/secrets'), 'deny'],
    ['Read(./secrets/**)', read('/home/u/app'), 'deny'],
    ['Read(./secrets/**)', read('/home/u/app/s*/key'), 'deny'],
    ['Read(./secrets/**)', read('/home/u/app/**/*.txt'), 'deny'],
    ['Read(./secrets/**)', read('/home/u/app/src/*.ts'), 'neither'],
    ['Read(./secrets/**)', read(`/home/u/app/${UNKNOWN}`), 'deny'],
    ['Read(./secrets/**)', read(`/tmp/${TOKEN}.log`), 'neither'],
    ['Read(./secrets/**)', { ...read('/home/u/app/secrets/a'), access: 'names' }, 'allow'],
    ['Read(./secrets/**)', read('/home/u/app/pkg/secrets/a'), 'deny'],
    ['Read(./secrets/**)', read('/home/u/app/link', { real: '/home/u/app/secrets/a' }), 'deny'],
    ['Read(./secrets/**)', read('/home/u/app/secrets/link', { real: '/etc/passwd' }), 'deny'],
    ['Read(./secrets/**)', write('/home/u/app/secrets/a', 'edit'), 'deny'],
    ['Read(secrets/**)', read('/home/u/app/pkg/secrets/a'), 'deny'],
    ['Read(*.pem)', read('/home/u/app/a/b.pem'), 'both'],
    ['Read(*.pem)', read('/home/u/app/a/b.ts'), 'neither'],
    ['Read(*.pem)', read('/home/u/other/b.pem'), 'neither'],
    ['Read(key[0-9].?)', read('/home/u/app/key1.a'), 'both'],
    ['Read(key[!0-9])', read('/home/u/app/key1'), 'neither'],
    ['Read(./\\[id\\].ts)', read('/home/u/app/[id].ts'), 'both'],
    ['Read(//etc/**)', read('/etc/hosts'), 'both'],
    ['Read(/etc/**)', read('/etc/hosts'), 'neither'],
    ['Read(/etc/**)', read('/home/u/app/etc/hosts'), 'both'],
    ['Read(../lib/**)', read('/home/u/lib/a'), 'both'],
    ['Edit(~/notes/**)', write('/home/u/notes/a'), 'both'],
    ['Write(~/notes/**)', remove('/home/u/notes/a'), 'both'],
    ['Edit(~/notes/**)', remove('/home/u/notes'), 'deny'],
    ['Edit(~/notes/**)', remove(`/home/u/notes/${UNKNOWN}`), 'deny'],
    ['Edit(~/notes/**)', read('/home/u/notes/a'), 'neither'],
    ['Edit(~/notes/*)', write('/home/u/notes/a/b'), 'deny'],
    ['Edit(~/notes/a/**)', write('/home/u/notes', 'create'), 'neither'],
    ['Edit', remove('/home/u/notes'), 'deny'],
    [{ path: '/var/log' }, read('/var/log/syslog'), 'both'],
    [{ path: '/var/log', effect: 'delete' }, write('/var/log/syslog'), 'neither'],
  ])('%j on %j holds in %s', (rule, act, expected) => {
    expect(holds(rule, caused(act, 'x'))).toBe(expected);
  });

  test('changing folder moves no allow rule, and loses no deny rule', () => {
    expect(holds('Edit(./**)', caused(write('/home/u/.zshrc')), { cwd: '/home/u' })).toBe('deny');
    expect(holds('Edit(./a)', caused(write('/home/u/app/a')), { cwd: '/tmp' })).toBe('both');
  });

  test('letter case and drives follow the platform', () => {
    expect(holds('Read(./Keys/**)', caused(read('/home/u/app/keys/a')))).toBe('deny');
    expect(holds('Read(./Keys/**)', caused(read('/home/u/app/keys/a')), { platform: 'darwin' })).toBe('both');
    expect(holds('Read(./é)', caused(read('/home/u/app/e\u0301')), { platform: 'darwin' })).toBe('both');
    expect(holds('Read(D:\\Keys\\**)', caused(read('/d/keys/a')), { platform: 'win32' })).toBe('both');
  });

  test('a folder that is read whole matches only if it holds a match', () => {
    const { home, project } = scratchHome({
      'project/certs/a/b.pem': '',
      'project/src/a.ts': '',
      'project/src/node_modules/x/test.pem': '',
    });
    const site = { home, cwd: project, workspace: project };
    expect(holds('Read(*.pem)', caused(read(project)), site)).toBe('deny');
    expect(holds('Read(*.pem)', caused(read(join(project, 'src'))), site)).toBe('neither');
    expect(holds('Read(./.env)', caused(read(project)), site)).toBe('neither');
  });

  test('a rule that names a link holds for what the link leads to', () => {
    const { home, project } = scratchHome({ 'vault/key': '' });
    symlinkSync(join(home, 'vault'), join(project, 'secrets'));
    const site = { home, cwd: project, workspace: project };
    expect(holds('Read(./secrets/**)', caused(read(join(home, 'vault/key'))), site)).toBe('deny');
  });

  test('a workspace that is reached through a link can be allowed', () => {
    const { home, project } = scratchHome();
    const link = join(home, 'link');
    symlinkSync(project, link);
    const effect = caused(read(join(link, 'a'), { real: join(project, 'a') }));
    expect(holds('Read(./a)', effect, { home, cwd: link, workspace: link })).toBe('both');
  });
});

describe('other tools', () => {
  test.each([
    ['WebFetch(domain:example.com)', net('example.com'), 'both'],
    ['WebFetch(domain:Example.com.)', net('example.com.'), 'both'],
    ['WebFetch(domain:example.com)', net('a.example.com'), 'neither'],
    ['WebFetch(domain:*.example.com)', net('a.b.example.com'), 'both'],
    ['WebFetch(domain:*.example.com)', net('example.com'), 'neither'],
    ['WebFetch(domain:example.*)', net('example.evil.com'), 'neither'],
    ['WebFetch(domain:*)', net('a.b'), 'both'],
    ['WebFetch(domain:*.example.com)', net(`${UNKNOWN}.example.com`), 'deny'],
    ['WebFetch(domain:example.com)', net('example.com', 'send'), 'deny'],
    ['WebFetch(domain:example.com)', net('example.com', 'fetch', 'secret'), 'deny'],
    ['WebFetch', net('example.com'), 'deny'],
  ])('%s on %j holds in %s', (rule, act, expected) => {
    expect(holds(rule, caused(act, 'curl'))).toBe(expected);
  });

  test.each([
    ['WebSearch', 'WebSearch', {}, 'both'],
    ['Edit', 'MultiEdit', {}, 'both'],
    ['mcp__git', 'mcp__git__log', {}, 'both'],
    ['mcp__git', 'mcp__github__log', {}, 'neither'],
    ['mcp__git__*', 'mcp__git__log', {}, 'both'],
    ['mcp__git__log', 'mcp__git__log_all', {}, 'neither'],
    ['Agent(Explore)', 'Task', { subagent_type: 'Explore' }, 'both'],
    ['Agent(Explore)', 'Agent', { subagent_type: 'Plan' }, 'neither'],
    ['Agent(model:opus)', 'Agent', { model: 'opus' }, 'deny'],
    ['Skill(review *)', 'Skill', { skill: 'review' }, 'both'],
  ])('%s on %s %j holds in %s', (rule, tool, input, expected) => {
    expect(holds(rule, runs(), { tool, input })).toBe(expected);
  });
});

describe('effect rules', () => {
  const onLogs = (act) => caused(act, 'ssh logs-1 x', { line: 'x', place: LOGS });
  const service = (action) => ({ kind: 'service', action, service: 'railway', what: '' });
  const secret = { kind: 'secret', action: 'print', what: '' };
  const logs = { host: 'logs-1', readOnly: true };
  const railway = { program: 'railway', readOnly: true };

  test.each([
    [logs, caused(net('logs-1', 'connect'), 'ssh logs-1'), true],
    [logs, caused(net('logs-2', 'connect'), 'ssh logs-2'), false],
    [logs, caused(net('logs-1', 'connect', 'file'), 'scp a logs-1:'), false],
    [logs, onLogs(read('/var/log/a')), true],
    [logs, onLogs(read('/root/.ssh/id', { roles: ['credential'] })), false],
    [logs, onLogs(read(`/${UNKNOWN}`)), false],
    [logs, onLogs(remove('/var/log/a')), false],
    [logs, onLogs(secret), false],
    [logs, caused(read('/a'), { line: 'ssh db', place: LOGS }, { line: 'x', place: { ...LOGS, name: 'db' } }), false],
    [{ host: 'logs-1' }, onLogs(remove('/var/log/a')), true],
    [{ host: 'logs-1' }, onLogs(secret), false],
    [{ host: 'logs-1', effect: ['secret'] }, onLogs(secret), true],
    [railway, caused(service('read'), 'railway logs'), true],
    [railway, caused(service('destroy'), 'railway down'), false],
    [railway, caused(secret, 'railway variables'), false],
    [railway, caused(service('read'), './railway logs'), false],
    [{ program: 'ssh', readOnly: true }, onLogs(read('/var/log/a')), true],
    [{ program: 'x' }, onLogs(remove('/a')), false],
  ])('allow %j, case %#', (rule, effect, expected) => {
    expect(holds(rule, effect, {}, ['allow']) === 'allow').toBe(expected);
  });

  test.each([
    [{ host: 'logs-*', readOnly: false }, onLogs(remove('/a')), true],
    [{ host: 'logs-*', readOnly: false }, onLogs(read('/a')), false],
    [{ host: 'db' }, caused({ ...service('read'), host: 'db' }, 'psql'), true],
    [{ program: 'railway' }, caused(secret, './railway variables'), true],
    [{ effect: 'secret' }, caused(secret, 'env'), true],
  ])('deny %j, case %#', (rule, effect, expected) => {
    expect(holds(rule, effect, {}, ['deny']) === 'deny').toBe(expected);
  });
});
