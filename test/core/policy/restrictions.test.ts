import { describe, expect, test } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { POLICY } from '../../support/hook.ts';
import { rowsOf } from '../../support/judge.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const FILES = ['secrets/plan.txt', 'pkg/secrets/key.txt', 'src/a.ts', 'vendor/a.js', 'dist/a.js'];
const OUTCOMES = { 'policy.deny': 'deny', 'policy.possible-deny': 'ask', 'policy.ask': 'ask' };

/** For each call, what the rule does to it as a deny rule. As an ask rule, it must ask about the same calls. */
function holds(rule: string | object, table: Partial<Record<'deny' | 'ask' | 'nothing', (string | object)[]>>) {
  test(JSON.stringify(rule), async () => {
    const { home, project, write } = scratchHome(Object.fromEntries(FILES.map((path) => [`project/${path}`, ''])));
    const rows = rowsOf(table);
    for (const list of ['deny', 'ask']) {
      write(POLICY, { [list]: [rule] });
      const gate = createGate({ home });
      for (const [expected, call] of rows) {
        const use = typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : call;
        const verdict = await gate.check({ ...use, cwd: project });
        expect(verdict.rule).not.toMatch(/invalid|^gate\./);
        const wanted = list === 'ask' && expected === 'deny' ? 'ask' : expected;
        expect.soft(OUTCOMES[verdict.rule] ?? 'nothing', `${list}: ${JSON.stringify(call)}`).toBe(wanted);
      }
    }
  });
}

describe('a flag and its value, in every spelling', () => {
  for (const rule of ['Bash(kubectl --context prod *)', 'Bash(kubectl --context=prod:*)'])
    holds(rule, {
      deny: ['kubectl --context=prod get pods', 'kubectl --context prod get pods', 'kubectl get pods --context=prod'],
      ask: ['kubectl get pods --context="$c"'],
      nothing: [
        'kubectl --context=production get pods',
        'kubectl --context dev get prod',
        'kubectl get --context-x=prod',
      ],
    });
  for (const rule of ['Bash(kubectl -n prod* get *)', 'Bash(kubectl -nprod* get *)'])
    holds(rule, {
      deny: ['kubectl -nprod get pods', 'kubectl get pods -n=prod-eu', 'kubectl get -n prod pods'],
      nothing: ['kubectl -n dev get pods', 'kubectl -nprod logs api'],
    });
  for (const rule of ['Bash(curl -X DELETE *)', 'Bash(curl -XDELETE *)', 'Bash(curl * -X DELETE*)'])
    holds(rule, {
      deny: ['curl -s -XDELETE localhost', 'curl -sX DELETE localhost', 'curl localhost -sXDELETE'],
      nothing: ['curl -X GET localhost/DELETE'],
    });
  holds('Bash(shipit --env prod --region eu up)', {
    deny: ['shipit up --region=eu --env=prod'],
    nothing: ['shipit up --region=us --env=prod', 'shipit down --region=eu --env=prod'],
  });
  holds('Bash(terraform plan -var-file=prod.tfvars)', { deny: ['terraform plan -var-file prod.tfvars'] });
  holds('Bash(terraform plan -var-file prod.tfvars)', { deny: ['terraform plan -var-file=prod.tfvars'] });
  holds('Bash(sed -i *)', { deny: ['sed -i.bak s/a/b/ src/a.ts'], nothing: ['sed -n 1p src/a.ts'] });
  holds('Bash(rm -rf *)', { nothing: ['rm -r f'] });
});

describe('the line as it was typed', () => {
  holds('Bash(echo * > out*)', { deny: ['true && echo a > out'], nothing: ['echo a', 'ls > out'] });
  holds('Bash(curl * | sh)', { deny: ['cd src; curl localhost | sh; ls'] });
  holds('Bash(git * main)', { nothing: ['git log | grep main', 'git log > main', 'echo git push main'] });
  holds(String.raw`Bash(node -e "f\(\)")`, { deny: ['node -e "f()"'] });
  holds('Bash(command:*)', { deny: ['command ls'], nothing: ['ls'] });
  holds('PowerShell(gci *)', { deny: [{ tool: 'PowerShell', input: { command: 'pwd; GCI src' } }] });
});

describe('other tools', () => {
  const run = (tool: string, command = 'touch a') => ({ tool, input: { command } });
  for (const rule of ['Bash', 'Bash(touch *)'])
    holds(rule, {
      deny: [run('Monitor'), run('mcp__box__run_command'), run('mcp__workspace__bash')],
      nothing: [{ tool: 'Read', input: { file_path: 'src/a.ts' } }],
    });
  holds('mcp__reports__v2', { deny: [{ tool: 'mcp__reports__v2__list', input: {} }] });
  holds('mcp__my.server', { deny: [{ tool: 'mcp__my_server__list', input: {} }] });
  holds('mcp__db__query(table:users)', {
    deny: [{ tool: 'mcp__db__query', input: { table: 'users' } }],
    nothing: [{ tool: 'mcp__db__query', input: { table: 'orders' } }],
  });
  holds('Skill(deploy)', {
    deny: [{ tool: 'Skill', input: { skill: 'apps/web:deploy' } }],
    nothing: [{ tool: 'Skill', input: { skill: 'deploy-docs' } }],
  });
});

describe('paths', () => {
  holds('Read(./secrets/**)', {
    deny: [
      'cat pkg/*/key.txt',
      'grep -r a pkg',
      'echo a > secrets/new',
      'cp src/a.ts secrets/plan.txt',
      'ls secrets/*',
    ],
    ask: ['frob secrets/plan.txt', 'frob --in=pkg/secrets/key.txt', 'frob -i"secrets/$x"', 'frob pack secrets']
      .concat('frob src/a.ts,secrets/plan.txt', 'cd secrets && frob plan.txt', 'frob secrets/*', 'frob s*/plan.txt')
      .concat('./bin/tool secrets/plan.txt', 'frob @secrets/plan.txt'),
    nothing: ['wc -l src/*', 'grep -r a src', 'ls', 'ls *', 'ls "$x"', 'find .', 'test -f secrets/plan.txt'].concat(
      'echo a > "$x"',
      'frob "$x"',
      'frob .',
      'frob src/*',
      'frob secrets list',
      'frob https://localhost/secrets/a',
    ),
  });
  holds('Read(*.txt)', {
    ask: [
      `python3 -c "import odd; odd.load('secrets/plan.txt')"`,
      { tool: 'Frob', input: { path: 'secrets/plan.txt' } },
    ],
    nothing: ['git commit -m "Add secrets/plan.txt"', { tool: 'Frob', input: { note: 'secrets/plan.txt' } }],
  });
  holds('Read(./dist/**)', { nothing: ['tsc --outDir dist', 'mkdir -p dist', 'npm run build', 'rm -r dist'] });
  holds('Edit(./vendor/**)', { ask: ['frob vendor/a.js'], nothing: ['cat vendor/a.js', 'pytest vendor/a.js'] });
  holds({ path: 'secrets', effect: 'read' }, { ask: ['frob secrets/plan.txt'], nothing: ['frob src/a.ts'] });
});

describe('work that cannot be seen', () => {
  const DB = 'db1.eu.example.test';
  const unseen = [`pg_dump dev | psql -h ${DB} app`, `psql -h ${DB} -f missing.sql`, `psql -h ${DB} -c "$q"`]
    .concat(`psql postgres://${DB}/app`, `zcat a.gz | mysql -h ${DB}`, `mongosh --host ${DB} --eval "$q"`)
    .concat(`frob | redis-cli -h ${DB}`, `PGHOST=${DB} psql < "$f"`, `frob --url=db://me@${DB}/app`);
  const seen = [
    `psql -h ${DB} -c 'select 1'`,
    `pg_dump -h ${DB} app | psql dev`,
    'psql -h other.test -f a.sql',
    'frob',
  ];
  holds({ host: '*.eu.example.test', readOnly: false }, { ask: unseen, nothing: seen });
  holds({ host: DB, effect: 'service', readOnly: false }, { ask: unseen.slice(0, 7), nothing: seen });
  holds({ effect: 'service', readOnly: false }, { ask: unseen.slice(0, 5), nothing: ['frob'] });
  holds({ program: 'git', effect: 'push' }, { ask: ['git "$x"'], nothing: ['git log "$x"', 'git status --odd'] });
  holds({ effect: 'push' }, { ask: ['git "$x" origin'], nothing: ['frob'] });
  holds('WebFetch(domain:*.example.test)', { ask: ['frob https://a.example.test/x'], nothing: ['frob a.txt'] });
});
