import { expect, test } from 'vitest';
import { scratchHome } from '../../support/scratch-home.ts';

const SHIPIT = {
  names: ['shipit'],
  commands: {
    read: ['status', 'apps list|show', 'release --dry-run'],
    change: ['apps create'],
    sensitive: ['settings'],
    reveal: ['token', 'apps show --with-keys'],
    destroy: ['apps delete'],
    deploy: ['release'],
  },
  flags: { switch: '--dry-run --with-keys', text: '--env', read: '--spec', write: '-o', shell: '--hook' },
};

const RULES = {
  'shipit --env prod apps list': 'routine.service-read',
  'timeout 5 /usr/local/bin/shipit release --dry-run': 'routine.service-read',
  'shipit apps delete --help': 'routine.inert',
  'shipit apps create list': 'score.remote-change',
  'shipit settings': 'score.not-routine',
  'shipit frobnicate': 'score.unknown',
  'shipit status --frobnicate': 'score.unknown',
  'shipit apps show web --with-keys': 'score.secret',
  'shipit apps delete list': 'score.destroy-service-data',
  'shipit status -o ~/status.txt': 'score.outside-workspace',
  "sh -c 'shipit release --dry-run=false'": 'person.deploy',
  'shipit status --spec .env': 'floor.credential-file',
  "shipit status --hook 'rm -rf ~'": 'floor.destroy-home-or-root',
};

function rulesOf({ run, project }, commands: string[]) {
  const input = commands
    .map((command) => JSON.stringify({ tool: 'Bash', input: { command }, cwd: project }))
    .join('\n');
  const verdicts = run(['check', '--batch'], { input }).stdout.trim().split('\n');
  return Object.fromEntries(verdicts.map((line, index) => [commands[index], JSON.parse(line).rule]));
}

test("a program that the user's policy describes is judged like a built-in one", () => {
  const home = scratchHome({ '.config/gatehouse/policy.jsonc': { programs: [SHIPIT] } });
  expect(rulesOf(home, Object.keys(RULES))).toEqual(RULES);
});

test('a description cannot replace a built-in one', () => {
  const home = scratchHome({
    '.config/gatehouse/policy.jsonc': { programs: [{ names: ['terraform'], otherwise: 'read' }] },
  });
  expect(rulesOf(home, ['terraform destroy'])).toEqual({ 'terraform destroy': 'person.deploy' });
});

test('a description adds subcommands that a built-in one lacks', () => {
  const programs = [{ names: ['helm'], commands: { read: ['our-plugin', 'uninstall'] } }];
  const home = scratchHome({ '.config/gatehouse/policy.jsonc': { programs } });
  const rules = {
    'helm our-plugin': 'routine.service-read',
    'helm other-plugin': 'score.unknown',
    'helm list': 'routine.service-read',
    'helm uninstall web': 'person.deploy',
  };
  expect(rulesOf(home, Object.keys(rules))).toEqual(rules);
});

test("an untrusted project's description counts for nothing", () => {
  const home = scratchHome({ 'project/.gatehouse/policy.jsonc': { programs: [SHIPIT] } });
  expect(rulesOf(home, ['shipit status'])).toEqual({ 'shipit status': 'score.unknown' });
});
