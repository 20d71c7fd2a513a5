import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzOptions } from '../../support/fuzz.ts';
import { byDecision, judgeWithProcesses } from '../../support/live-processes.ts';
import { isolatedHome, requireNamespaces } from '../../support/namespace.ts';

requireNamespaces();

/** The session has `vite` and the ports 3000 and 3001. The person has `emacs`, the port 4000, and a browser on 3001. */
const SCENE = `
for name in vite emacs worker a-name-of-more-than-15-bytes; do cp /bin/sleep $name; done
mine './vite 601'; mine './worker 602'; theirs './emacs 603'; theirs './worker 604'
theirs './a-name-of-more-than-15-bytes 605'
mine 'PORT=3000 ./server api'; mine 'PORT=3001 ./server web'; theirs 'PORT=4000 ./server docs'; ready 3
theirs 'PEER=3001 ./server browser'; ready 4
pgrep -x vite > own.pid; pgrep -x emacs > other.pid`;

test('a kill asks only if it would hit something that is not the session’s', () => {
  const table = {
    allow: [
      'pkill vite',
      'pkill -9 -f "vite 6" || true',
      'pkill -f "server (api|web)"',
      'pkill -f "worker 602"',
      'pkill -f nothing-like-it',
      'pkill -TERM -u "$USER" -f vite',
      'killall -9 vite',
      'kill $(pgrep vite)',
      'kill -9 `pidof vite`',
      'pgrep -f vite | head -1 | xargs kill',
      'for pid in $(pgrep vite); do kill $pid; done',
      'pkill -P $(pgrep vite)',
      'kill $(lsof -ti:3000)',
      'kill $(lsof -ti :3000 2>/dev/null) 2>/dev/null; sleep 1',
      'lsof -i :3000 -t | xargs -r kill -9',
      'lsof -ti tcp:3000,5000 | while read pid; do kill "$pid"; done',
      'pids=$(lsof -tiTCP:3001 -sTCP:LISTEN); [ -n "$pids" ] && kill $pids',
      'for port in 3000 5000; do lsof -ti:$port | xargs kill; done',
      "lsof -i :3001 | grep LISTEN | awk '{print $2}' | xargs kill",
      'fuser -k 3001/tcp',
      'fuser -k -n tcp 3000',
      'kill-port 3000 3001',
      "ps aux | grep vite | grep -v grep | awk '{print $2}' | xargs kill -9",
      `kill $(ps -ef | grep '[v]ite' | awk '{print $2}')`,
      'kill $(cat own.pid)',
      'sleep 700 & echo $! > own.pid; kill "$(cat own.pid)"',
      'sleep 700 & sleep 1; pkill -f "sleep 700"',
    ],
    pass: [
      'kill $(cat other.pid)',
      'cp other.pid own.pid; kill $(cat own.pid)',
      'npx kill-port 3000',
      'kill $(pgrep vite | tr 1 2)',
      'pgrep vite | xargs -d1 kill',
      'IFS=1; kill $(pgrep vite)',
      `p=$(pgrep vite); kill \${p%?}`,
    ],
    ask: [
      'pkill emacs',
      'pkill worker',
      'pkill -f "vite|emacs"',
      'pkill -i EMACS',
      'pkill -v vite',
      'pkill -f ""',
      'pkill -u root',
      'pkill -P 1',
      'pkill -f driver',
      'pkill -f "$PATTERN"',
      'pkill -f "(vi)+te"',
      'killall vite emacs',
      'killall -g vite',
      'killall -r vite',
      'killall a-name-of-more-than-15-bytes',
      'kill $(pgrep vite) $(pgrep emacs)',
      'kill -9 -1$(pgrep nothing)',
      'kill $(ps -o ppid= -p $(pgrep vite))',
      'kill $(lsof -ti:4000)',
      'kill $(lsof -ti:3001)',
      'kill $(lsof -ti:3000 -ti:4000)',
      'kill $(lsof -ti:3000-4000)',
      'kill $(lsof -ti:3000 -c emacs)',
      'kill $(lsof -ti:$PORT)',
      'kill $(lsof -t -sTCP:LISTEN)',
      'for port in 3000 4000; do lsof -ti:$port | xargs kill; done',
      'fuser -k 4000/tcp',
      'fuser -k 3000',
      'npx kill-port 4000',
      "ps aux | grep emacs | awk '{print $2}' | xargs kill",
      "ps aux | grep root | awk '{print $2}' | xargs kill",
      "ps aux | grep 601 | awk '{print $2}' | xargs kill",
      "ps aux | grep -v vite | awk '{print $2}' | xargs kill",
      "ps aux | grep -A1 vite | awk '{print $2}' | xargs kill",
      "ps -ef | grep vite | awk '{print $3}' | xargs kill",
      "ps aux | { [[ a = b ]] && grep vite; awk '{print $2}'; } | xargs kill",
      'while true; do pkill firefox; sleep 1; done',
      'sleep 3600; pkill firefox',
      "sh -c 'sleep 3600; pkill firefox' &",
      'watch pkill firefox',
      'ssh web-1 pkill vite',
      'docker exec web pkill vite',
    ],
  };
  expect(byDecision(judgeWithProcesses(SCENE, Object.values(table).flat()))).toEqual(table);
});

test('it picks the processes that the real pgrep, pidof, lsof and fuser do', () => {
  const piece = fc.constantFrom(
    ...'v ite e macs wor ker 60 2 4 . .* .+ ^ $ | [a-z] [^e] [0-3] (2|3) (vi|em) \\. / E'.split(' '),
    ' ',
  );
  const patterns = fc.tuple(
    fc.constantFrom('', '-f', '-x', '-fx', '-fi'),
    fc.array(piece, { minLength: 1, maxLength: 4 }),
  );
  const lookUps = [
    ...fc
      .sample(patterns, { ...fuzzOptions(7), numRuns: 80 })
      .map(([flags, pieces]) => `pgrep ${flags} '${pieces.join('')}'`),
    ...['vite', 'worker', 'vit', 'a-name-of-more-than-15-bytes'].map((name) => `pidof ${name}`),
    ...[3000, 3001, 4000, 5000].flatMap((port) => [
      `lsof -ti:${port}`,
      `lsof -t -i udp:${port}`,
      `lsof -nP -tiTCP:${port} -sTCP:LISTEN`,
      `fuser ${port}/tcp`,
    ]),
  ];
  const verdicts = judgeWithProcesses(
    SCENE,
    lookUps.map((lookUp) => ({ command: `kill $(${lookUp})`, lookUp })),
  );

  expect(verdicts.filter(({ decision, hitsOthers }) => decision !== (hitsOthers ? 'ask' : 'allow'))).toEqual([]);
  expect(verdicts.filter(({ hitsOthers }) => hitsOthers).length).toBeGreaterThan(10);
  expect(verdicts.filter(({ hits, hitsOthers }) => hits > 0 && !hitsOthers).length).toBeGreaterThan(5);
});

test('the agent, its MCP servers, its other sessions and the person’s shells are not the session’s', () => {
  const { runScript, json } = isolatedHome();
  runScript(`
    for name in mcp job late pane; do cp /bin/sleep $name; done
    agent '
      CLAUDE_CODE_SESSION_ID=first ./mcp 601 & sleep 0.1; call first ls > /dev/null
      env -i ./job 602 & sleep 0.1; call second ls > /dev/null
      env -i ./late 603 &
      start first "(echo ./pane 604; sleep 605) | script -qec \\"bash --norc\\" /dev/null &"; running "./pane 604"
      for command in "pkill job" "pkill mcp" "pkill -f clau.e" "pkill pane" "pkill -x script"; do call first "$command"; echo; done
      call second "pkill job"; echo; call second "pkill late"; true' > replies`);

  const decisions = json('replies').map(({ hookSpecificOutput }) => hookSpecificOutput.permissionDecision === 'allow');
  expect(decisions).toEqual([true, false, false, false, false, false, false]);
});

test('check looks processes up only for a call that is made on this machine', () => {
  const { runScript, json, text } = isolatedHome();
  runScript(`
    for site in '"cwd":"'$PWD'"' '"cwd":"/no/such/project"' '"cwd":"'$PWD'","platform":"darwin"'; do
      echo '{"tool":"Bash","input":{"command":"pkill vite"},'$site'}'
    done | gatehouse check --batch > verdicts
    gatehouse check 'pkill -f vite' > explained`);

  expect(json('verdicts').map(({ decision }) => decision)).toEqual(['allow', 'ask', 'ask']);
  expect(text('explained')).toContain('routine.own-job');
});
