import { expect, test } from 'vitest';
import { lines } from '../../support/bash-scripts.ts';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { findProgram } from '../../support/prerequisites.ts';
import { scratchRepository } from '../../support/repository.ts';

const MARKER = 'marker7d1f';

function project() {
  const scratch = scratchRepository({
    '.gitignore': '.env\n',
    'quiet.sh': '#!/bin/bash\n. ./.env\n[ -n "$API_TOKEN" ]\n',
    'loud.sh': '#!/bin/bash -eux\n[ -n "$API_TOKEN" ]\n',
  });
  scratch.write('project/.env', `PAY_KEY=${MARKER}\n`);
  scratch.sh('chmod +x *.sh');
  return scratch;
}

const SWITCHES = [
  '',
  'set -x;',
  'set -eux;',
  'set -o xtrace;',
  'set -v;',
  'set -x; set +x;',
  'set -xv; set +x;',
  'set -x; set +o xtrace;',
  'shopt -so xtrace;',
  '(set -x);',
  'f() { set -x; }; f;',
  '[ -d . ] && set -x;',
];
const USES = [
  '. ./.env',
  '[ -n "$API_TOKEN" ]',
  '[[ $API_TOKEN ]]',
  'a=$API_TOKEN',
  'a=$(grep PAY .env)',
  'for a in $API_TOKEN; do :; done',
  ': "${#API_TOKEN}" "${API_TOKEN:+set}"',
  'bash quiet.sh',
  'bash -x quiet.sh',
  'sh -v quiet.sh',
  './loud.sh',
  'env SHELLOPTS=xtrace bash quiet.sh',
  'sleep 0"$API_TOKEN"',
  'cd "$API_TOKEN"',
  '[ "$API_TOKEN" -eq 1 ]',
];

test('a call is stopped whenever the real shell prints a secret', () => {
  const { site, spawn } = project();
  const commands = SWITCHES.flatMap((start) => USES.map((use) => `${start} ${use}`));
  const leaking = commands.filter((command) =>
    spawn('bash', ['-c', command], { env: { API_TOKEN: MARKER } }).stderr.includes(MARKER),
  );
  expect(leaking.length).toBeGreaterThan(100);
  expect(leaking.filter((command) => !['ask', 'deny'].includes(verdictOf(command, site).decision))).toEqual([]);
});

const ECHOES = {
  bash: lines(`
    f() { local -; set +x; }; set -x; f; . ./.env
    bash -n -o verbose .env
    bash --verbose -n .env
    echo "$API_TOKEN" | xargs -t true
    : #{x:?$API_TOKEN}
    : $((API_TOKEN))
    trap : "$API_TOKEN"
    declare +x
    : "$API_TOKEN"; echo $_
    [[ $API_TOKEN =~ (.*) ]]; echo #{BASH_REMATCH[1]}
    getopts a: o -a "$API_TOKEN"; echo $OPTARG
    select x in $API_TOKEN; do break; done
    TIMEFORMAT=$API_TOKEN; time ls
  `),
  zsh: lines(`
    set +o NO_XTRACE; . ./.env
    unsetopt noxtrace; . ./.env
    zsh +o noxtrace -c '. ./.env'
    f() { set +x; }; set -x; f; . ./.env
    [[ $API_TOKEN =~ (.*) ]]; echo $match
    : $API_TOKEN*
    cd $API_TOKEN a
  `),
};

test.for(Object.entries(ECHOES))('what makes %s repeat a secret is not allowed', ([shell, commands], { skip }) => {
  skip(!findProgram(shell));
  const { site, spawn } = project();
  for (const command of commands) {
    const { stdout, stderr } = spawn(shell, ['-c', command], { env: { API_TOKEN: `1${MARKER}` } });
    expect(stdout + stderr, command).toContain(MARKER);
    expect(verdictOf(command, { ...site, platform: 'darwin' }).decision, command).not.toBe('allow');
  }
});

test('tracing that shows no secret stays routine', () => {
  expectDecisions(
    project().site,
    rowsOf({
      allow: [
        'set -euxo pipefail; ls "$HOME"',
        'set -x; ls; set +x; . ./.env',
        '. ./.env; set -x; ls',
        'set -x; : "${#API_TOKEN}" "${API_TOKEN:+set}"',
        'set -x; bash quiet.sh',
        'bash +x quiet.sh',
        ': "$API_TOKEN"; pwd; echo $_',
        '[[ $API_TOKEN =~ ^sk- ]] && echo yes',
        'zsh -o noxtrace -c ". ./.env"',
      ],
      ask: [
        'wait $API_TOKEN',
        'read $API_TOKEN',
        'GIT_TRACE_CURL=1 GIT_TRACE_REDACT=0 git fetch',
        'curl --trace-ascii - -u "a:$API_TOKEN" localhost',
      ],
      deny: ["zsh -c 'setopt XTRACE; . ./.env'", "zsh -xc '. ./.env'", 'bash .env', 'set -x; source .env'],
    }),
  );
});
