import { expect, test } from 'vitest';
import { isolatedHome, requireNamespaces } from '../../support/namespace.ts';

requireNamespaces();

const DENIED = /"permissionDecision":"deny".*layer floor, rule gate\.halted/;
const ALLOWED = '"permissionDecision":"allow"';

test('halt denies one session and ends its processes, under a broken policy, and resume lifts it', () => {
  const { runScript, text, write } = isolatedHome();
  write('project/broken', '{ "deny": [');
  runScript(`
    call first ls; call second ls
    start first 'sleep 601 &'; start second 'sleep 602 &'; start unknown 'sleep 603 &'; sleep 604 &
    for n in 1 2 3 4; do running "sleep 60$n"; done
    gatehouse halt fir --dry-run > preview; sleepers > previewed; call first ls > before
    mkdir -p ~/.config/gatehouse; cp broken ~/.config/gatehouse/policy.jsonc
    gatehouse halt fir > report; sleepers > left; call first ls > halted
    rm ~/.config/gatehouse/policy.jsonc; call second ls > other
    gatehouse resume first 2> refusal || call first ls > still
    on_terminal resume first; call first ls > resumed`);

  expect(text('preview')).toMatch(/to end +sleep 601/);
  expect(text('previewed')).toContain('601 running');
  expect(text('report')).toMatch(/ended +sleep 601/);
  expect(text('left')).toBe('602 running\n603 running\n604 running\n');
  expect(text('refusal')).toContain('needs a terminal');
  for (const name of ['halted', 'still']) expect(text(name)).toMatch(DENIED);
  for (const name of ['before', 'other', 'resumed']) expect(text(name)).toContain(ALLOWED);
});

test('halt --all after a hook that was run by hand signals nothing, and holds for later sessions', () => {
  const { runScript, text } = isolatedHome();
  runScript(`
    CLAUDE_CODE_SESSION_ID=first setsid bash -c 'call first ls; exec sleep 601' &
    call first ls; sleep 602 & running 'sleep 601'; running 'sleep 602'
    gatehouse halt --all; sleepers > left; call first ls > known; call later ls > later
    on_terminal resume later; call later ls > excepted; call first ls > still
    gatehouse halt --all; call later ls > again
    on_terminal resume --all; call first ls > resumed`);

  expect(text('left')).toBe('601 running\n602 running\n');
  for (const name of ['known', 'later', 'still', 'again']) expect(text(name)).toMatch(DENIED);
  for (const name of ['excepted', 'resumed']) expect(text(name)).toContain(ALLOWED);
});

test('processes that drop their environment are found by parent and group, and the agent is left', () => {
  const { runScript, text, json } = isolatedHome();
  runScript(`
    agent 'call first ls; env -i sleep 601 & start first "(env -i sleep 602 &); sleep 603 &"; exec -a claude sleep 600' &
    for n in 1 2 3; do running "sleep 60$n"; done; running 'claude 600'
    gatehouse ps --json > listed; gatehouse halt first; sleepers > left; running 'claude 600'`);

  const evidence = Object.fromEntries(json('listed').map(({ command, evidence }) => [command, evidence]));
  expect(evidence).toEqual({ 'sleep 601': 'parent', 'sleep 602': 'group', 'sleep 603': 'environment' });
  expect(text('left')).toBe('');
});

test('a process that restarts its child, and one that keeps changing its id, all end', () => {
  const { runScript, text } = isolatedHome({
    'project/twin.sh': 'echo >> beats; sleep 0.2; setsid sh twin.sh & wait; exec sh twin.sh',
    'project/hop.sh': 'echo >> hops; sh hop.sh &',
  });
  runScript(`
    call first ls; start first 'sh twin.sh & sh hop.sh'; await '[ $(wc -l < beats) -gt 2 ]'
    gatehouse halt first; cat beats hops > before; sleep 0.5; cat beats hops > after; ps -eo args= > left`);

  expect(text('after')).toBe(text('before'));
  expect(text('left')).not.toMatch(/twin|hop/);
});

test('--freeze stops a process, resume lets it run on, and ps shows its call and connections', () => {
  const { runScript, text, json } = isolatedHome({
    'project/serve.js': `const net = require('net');
      net.createServer().listen(4100, '127.0.0.1', () => net.connect(4100, '127.0.0.1', () => require('fs').writeFileSync('up', '')));`,
  });
  runScript(`
    call first 'sleep 601 &'; call first 'node serve.js --token=hunter2hunter2; true'; call first ls
    start first 'sleep 601 &'; PATH=$(dirname "$NODE"):$PATH start first 'node serve.js --token=hunter2hunter2; true' &
    await '[ -e up ]'; gatehouse ps --json > listed
    gatehouse halt first --freeze > report; sleepers > frozen; on_terminal resume first; sleepers > thawed`);

  const find = (start: string) => json('listed').find(({ command }) => command.startsWith(start));
  expect(find('sleep')).toMatchObject({ session: 'first', call: { command: 'sleep 601 &', inferred: true } });
  expect(find('node').connections).toEqual(
    expect.arrayContaining([
      { protocol: 'tcp', local: '127.0.0.1:4100' },
      { protocol: 'tcp', local: expect.any(String), remote: '127.0.0.1:4100' },
    ]),
  );
  expect(find('node').call).toMatchObject({ command: expect.stringContaining('serve.js'), inferred: false });
  expect(text('listed')).not.toContain('hunter2');
  expect(text('report')).toContain('End them: gatehouse halt first\n');
  expect([text('frozen'), text('thawed')]).toEqual(['601 frozen\n', '601 running\n']);
});

test('an id that now names another process is not signalled', () => {
  const { runScript, text } = isolatedHome();
  runScript(`
    call first ls; start first 'sleep 601 &'; running 'sleep 601'; id=$(pgrep -fx 'sleep 601')
    gatehouse halt first
    echo $((id - 1)) > /proc/sys/kernel/ns_last_pid; sleep 602 & [ $! = $id ]
    running 'sleep 602'; gatehouse halt first; sleepers > left
    kill -STOP $id; on_terminal resume first; sleepers > stopped`);

  expect([text('left'), text('stopped')]).toEqual(['602 running\n', '602 frozen\n']);
});

test("the person's shell and its jobs are spared though they inherited the mark", () => {
  const { runScript, text } = isolatedHome({
    'project/typed':
      'sleep 602 &\nrunning "sleep 602"; gatehouse halt --all > report; pgrep -c -f "^sleep 60" > left; exit\n',
  });
  runScript(`
    call first ls; start first 'sleep 601 &'; running 'sleep 601'
    SHELL=$BASH CLAUDE_CODE_SESSION_ID=first script -qec 'exec bash --norc' /dev/null < typed`);

  expect(text('report')).toMatch(/ended +sleep 601/);
  expect(text('report')).toMatch(/spared +sleep 602/);
  expect(text('left')).toBe('1\n');
});

test('processes end even if the halt cannot be stored, and that is said', () => {
  const { runScript, text } = isolatedHome();
  runScript(`
    call first ls; start first 'sleep 601 &'; running 'sleep 601'; touch ~/.local/state/gatehouse/halted
    gatehouse halt first 2> complaint || sleepers > left`);

  expect(text('complaint')).toContain('could not be told to deny');
  expect(text('left')).toBe('');
});

test('where it cannot see processes, as on Windows, halt denies the session and says how to end them', () => {
  const { runScript, text } = isolatedHome({
    // As `win32`, it would also take this machine's paths for those of Windows.
    'project/pose.cjs': "Object.defineProperty(process, 'platform', { value: 'aix' });",
  });
  runScript(`
    call first ls; start first 'sleep 601 &'; running 'sleep 601'
    "$NODE" -r ./pose.cjs "$GATE" halt first > report; sleepers > left; call first ls > reply`);

  expect(text('report')).toMatch(/denies every call of session first\.\n.*Get-CimInstance.*taskkill \/PID ID \/T \/F/);
  expect(text('reply')).toMatch(DENIED);
  expect(text('left')).toBe('601 running\n');
});

test.each([
  ['halt', 'either a session or --all'],
  ['halt first --all', 'either a session or --all'],
  ['halt nobody', 'No session has the id'],
  ["halt ''", 'No session has the id'],
  ['halt fi', 'More than one session'],
])('%s is refused', (args, cause) => {
  const { runScript, text } = isolatedHome();
  runScript(`call first ls; call fifth ls; gatehouse ${args} 2> complaint || call first ls > reply`);
  expect(text('complaint')).toContain(cause);
  expect(text('reply')).toContain(ALLOWED);
});

test("ending the session's own process by its id is routine, and ending any other is not", () => {
  const { runScript, text } = isolatedHome();
  runScript(`
    start first 'sleep 601 &'; start second 'sleep 602 &'; running 'sleep 601'; running 'sleep 602'
    own=$(pgrep -fx 'sleep 601'); other=$(pgrep -fx 'sleep 602')
    call first "kill -9 $own" > own
    for command in "kill $other" "kill $own $other" "kill -- -$own" "ssh build kill $own"; do call first "$command"; done > others`);

  expect(text('own')).toContain('rule routine.own-job');
  expect(text('others')).not.toContain(ALLOWED);
});

test('the report of an incident keeps what a halt found', () => {
  const { runScript, json } = isolatedHome();
  runScript(`
    call first ls; start first 'sleep 601 &'; running 'sleep 601'; gatehouse halt first
    start first 'sleep 602 &'; running 'sleep 602'; gatehouse incident --all --json > report`);

  const entry = (pattern: RegExp) => ({ basis: 'seen', text: expect.stringMatching(pattern) });
  expect(json('report')).toMatchObject([
    {
      halted: true,
      timeline: [entry(/ls$/), entry(/halted/)],
      processes: [entry(/is running: sleep 602/), entry(/is gone: sleep 601/)],
    },
  ]);
});
