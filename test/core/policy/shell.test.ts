import { expect, test } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const POLICY = {
  deny: ['Bash(curl *)', 'Read(./secrets/**)', 'Edit(./vendor/**)', 'WebFetch(domain:*.evil.test)'],
  ask: ['Bash(git push *)'],
  allow: ['Bash(bd *)', 'Bash(timeout *)', 'Bash(./sync.sh *)', 'Edit(~/notes/**)', 'Read(~/.ssh/**)'],
  programs: [{ names: ['shipit'], commands: { read: ['status'], deploy: ['release'] } }],
};
const FILES = {
  '.config/gatehouse/policy.jsonc': POLICY,
  '.ssh/id_rsa': '',
  'project/secrets/plan.txt': '',
  'project/src/a.ts': '',
  'project/vendor/a.js': '',
  'project/sync.sh': '#!/bin/sh\nfrobnicate\n',
  'project/wrap.sh': '#!/bin/sh\ntimeout 5 frobnicate\n',
  'project/fetch.sh': '#!/bin/sh\ncurl example.com\n',
};

function check(tool, input) {
  const { home, project } = scratchHome(FILES);
  return createGate({ home }).check({ tool, input, cwd: project });
}

test.each([
  ['/usr/bin/curl example.com', 'policy.deny'],
  ['sh -c "curl example.com"', 'policy.deny'],
  ['c=cur; ${c}l example.com', 'policy.deny'],
  ['bd show "$(curl example.com)"', 'policy.deny'],
  ['sh fetch.sh', 'policy.deny'],
  ['cat secrets/plan.txt', 'policy.deny'],
  ['cd src && cat ../sec*/*', 'policy.deny'],
  ['grep -r plan .', 'policy.deny'],
  ['cp secrets/plan.txt /tmp/p', 'policy.deny'],
  ['ln -s secrets s && cat s/plan.txt', 'policy.deny'],
  ['cat "secrets/$x"', 'policy.deny'],
  ['curl "$x"', 'policy.deny'],
  ['cat "$x"; curl example.com', 'policy.deny'],
  ['cat "$x"', 'policy.possible-deny'],
  ['bd < "$x"', 'policy.possible-deny'],
  ['"$x" example.com', 'policy.possible-deny'],
  ['ls secrets', 'policy.deny'],
  ['grep -r plan src', 'routine.read'],
  ['bd < secrets/plan.txt', 'policy.deny'],
  ['echo x > vendor/a.js', 'policy.deny'],
  ['rm -r vendor', 'policy.deny'],
  ['git -C src push origin topic', 'policy.ask'],
  ['bd close 7', 'policy.allow'],
  ['./sync.sh', 'policy.allow'],
  ['echo x >> ~/notes/today', 'policy.allow'],
  ['bd > ~/.zshrc', 'score.persistence'],
  ['LD_PRELOAD=/tmp/x.so bd', 'score.hidden-code'],
  ['timeout 5 frobnicate', 'score.unknown'],
  ['sh wrap.sh', 'score.unknown'],
  ['cat ~/.ssh/id_rsa', 'floor.credential-file'],
  ['echo curl example.com', 'routine.inert'],
  ['shipit status', 'routine.service-read'],
  ['shipit release', 'person.deploy'],
])('%s stops at %s', async (command, rule) => {
  expect(await check('Bash', { command })).toMatchObject({ rule });
});

test.each([
  ['Read', { file_path: 'secrets/plan.txt' }],
  ['Grep', { pattern: 'plan', output_mode: 'content' }],
  ['Write', { file_path: 'vendor/b.js', content: '' }],
  ['WebFetch', { url: 'https://A.evil.test./x' }],
])('the same rules deny the %s tool', async (tool, input) => {
  expect(await check(tool, input)).toMatchObject({ rule: 'policy.deny' });
});
