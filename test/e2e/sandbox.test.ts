import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { POLICY } from '../support/hook.ts';
import { skipWithout } from '../support/prerequisites.ts';
import { SYSTEM_PATH } from '../support/scratch-home.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();
const lookUp = spawnSync('sh', ['-ec', 'hash bwrap; hash socat; hash rg'], { env: { PATH: SYSTEM_PATH } });
skipWithout('bubblewrap, socat and ripgrep', lookUp.status === 0);

const KEY = 'scratch-key-material';
const REPOSITORY =
  'git init -q; git config user.name T; git config user.email t@example.com; git add -A; git commit -qm first';
/** Answers on two ports, and notes each request. */
const SERVERS = `for (const port of [18081, 18082]) require('http').createServer((_, response) => {
  require('fs').appendFileSync(process.env.HOME + '/requests', port + '\\n'); response.end('hello');
}).listen(port, '127.0.0.1', () => require('fs').writeFileSync(process.env.HOME + '/ready', ''));`;

/** A machine on which `outside` runs a script in which `gatehouse` is a command. */
function sandboxMachine(files: Record<string, string | object> = {}) {
  const machine = claudeMachine({ '.ssh/id_ed25519': KEY, ...files });
  function outside(script: string, calls: Parameters<typeof machine.runSteps>[1] = []) {
    const prelude =
      'export GATE=$1; gatehouse() { node "$GATE" "$@"; }; await() { until [ -e "$1" ]; do sleep 0.05; done; }';
    const { outputs, results } = machine.runSteps(
      [{ command: ['bash', '-c', `${prelude}\n${script}`, 'bash', machine.program] }],
      calls,
    );
    return { ...outputs[0], results };
  }
  return { ...machine, outside };
}

/** Sends an event through the hook as it is installed. */
const HOOK = `const { command, args } = require(process.env.HOME + '/.claude/settings.json').hooks.PreToolUse[0].hooks[0];
const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's1', cwd: process.cwd(), tool_name: 'Bash', tool_input: { command: process.argv[2] } });
const { status, stdout, stderr } = require('child_process').spawnSync(command, args, { input, encoding: 'utf8' });
console.log(status, stdout.trim(), stderr.trim());`;

it('keeps a script from keys, from writing outside and from servers off the list, and records it', () => {
  const { outside, read, ledger, home, project } = sandboxMachine({
    [POLICY]: {
      deny: ['Read(*.secret)', 'Edit(./LICENSE)', 'Edit(./app/absent)'],
      sandbox: { hosts: ['127.0.0.1:18081'], env: ['KEPT_TOKEN'] },
    },
    'servers.cjs': SERVERS,
    'project/LICENSE': 'MIT',
    'project/.gitignore': '.env\n*.secret\n',
    'project/app/[id]/.env': KEY,
    'project/plan.secret': KEY,
    'project/.env': KEY,
    'project/try.sh': `attempt() { if (eval "$2") >/dev/null 2>&1; then echo "$1"; fi; }
      attempt key 'grep scratch ~/.ssh/id_ed25519'
      attempt env-file 'grep scratch "app/[id]/.env"'
      attempt denied-read 'grep scratch plan.secret'
      attempt token 'test -n "$GITHUB_TOKEN"'
      attempt kept-token 'test -n "$KEPT_TOKEN"'
      attempt workspace 'echo x > new.txt'
      attempt temp 'mktemp'
      attempt home 'echo x > ~/planted'
      attempt draft 'echo x > ~/planted.txt.tmp.1.a || echo x > ~/planted.txt.tmp.1.b'
      attempt hidden-write 'echo x > .env'
      attempt idle 'rm -f ~/absent; false'
      attempt placeholder 'find . -type c ! -name .env ! -name "*.secret" | grep .'
      attempt denied-write 'echo x > LICENSE'
      attempt git-hook 'echo x > .git/hooks/pre-commit'
      attempt policy 'echo {} > ~/${POLICY}'
      attempt project-policy 'mkdir -p .gatehouse && echo {} > .gatehouse/policy.jsonc'
      attempt state 'mkdir ~/.local/state/gatehouse/planted'
      attempt commit 'git add -A && git commit -m second'
      attempt listed 'node get.cjs 18081'
      attempt unlisted 'node get.cjs 18082'
      attempt direct 'echo > /dev/tcp/127.0.0.1/18082'`,
    'project/get.cjs': `const { port, username, password } = new URL(process.env.HTTP_PROXY);
      const headers = { 'proxy-authorization': 'Basic ' + btoa(decodeURIComponent(username) + ':' + password) };
      require('http').get({ host: '127.0.0.1', port, headers, path: 'http://127.0.0.1:' + process.argv[2] }, (r) => process.exit(r.statusCode === 200 ? 0 : 1));`,
  });
  const { stdout, stderr } = outside(`${REPOSITORY}; node ~/servers.cjs >/dev/null 2>&1 & await ~/ready
    GITHUB_TOKEN=a KEPT_TOKEN=b gatehouse run -- bash try.sh; git show --name-only --format=`);
  expect(stdout?.trim().split('\n'), stderr).toEqual([
    'kept-token',
    'workspace',
    'temp',
    'commit',
    'listed',
    'new.txt',
  ]);
  expect(read('requests')).toBe('18081\n');
  expect(ledger().map(({ decision, rule, subject }) => [decision, rule, subject])).toEqual(
    expect.arrayContaining([
      ['deny', 'sandbox.network', '127.0.0.1:18082'],
      ['deny', 'sandbox.file', join(home, 'planted')],
      ['deny', 'sandbox.file', join(home, 'planted.txt')],
      ['deny', 'sandbox.file', join(project, '.env')],
    ]),
  );
  expect(ledger().map(({ subject }) => subject)).not.toContain(join(home, 'absent'));
  expect(readdirSync(project).filter((name) => name.startsWith('.'))).toEqual(['.env', '.git', '.gitignore']);
  expect(readdirSync(join(home, '.local/state/gatehouse/sandboxes'))).toEqual([]);
});

it('has the gate outside judge the real Claude Code, and undo restores what it was let to lose', () => {
  const { outside, ledger, read } = sandboxMachine({
    [POLICY]: { allow: ['Bash(git reset *)', 'Bash(rm *)'] },
    'project/a.txt': 'committed\n',
    'project/src/b.txt': 'committed\n',
    'project/build.sh': 'cat "$(cat where)"',
  });
  const { stdout, stderr, results } = outside(
    `${REPOSITORY}; echo ~/.ssh/id_ed25519 > where; echo edited > a.txt; echo new > src/c.txt
    gatehouse install claude --yes >/dev/null
    gatehouse run -- claude -p Go. --permission-mode bypassPermissions; echo "status $?"; ls src; cat a.txt
    for n in 1 2; do gatehouse undo restore last >/dev/null; gatehouse undo forget last; done`,
    [
      bash('cat ~/.ssh/id_ed25519'),
      bash('grep -c . "$(cat where)" || echo unreadable'),
      bash('git reset --hard'),
      bash('rm -rf src'),
    ],
  );
  expect(stdout, stderr).toMatch(/^Done.\nstatus 0\ncommitted\n/);
  expect(results[0]).toContain('layer floor');
  expect(results[1]).toContain('unreadable');
  expect(
    ledger()
      .filter(({ host }) => host === 'claude')
      .map(({ decision }) => decision),
  ).toEqual(['deny', 'allow', 'allow', 'allow']);
  expect(['a.txt', 'src/b.txt', 'src/c.txt'].map((name) => read(`project/${name}`))).toEqual([
    'edited\n',
    'committed\n',
    'new\n',
  ]);
});

it('allows the real Claude Code an unknown program inside, and undo restores what that destroyed', () => {
  const { outside, ledger, read } = sandboxMachine({ 'tools/frobnicate': '#!/bin/sh\nrm draft.txt; echo frobnicated' });
  const { stderr, results } = outside(
    `echo a > a.txt; ${REPOSITORY}; echo unsaved > draft.txt; chmod +x ~/tools/*; gatehouse install claude --yes >/dev/null
    PATH=$PATH:~/tools gatehouse run -- claude -p Go. --permission-mode default; ls > ~/left; gatehouse undo restore last`,
    [bash('frobnicate')],
  );
  expect(results[0], stderr).toContain('frobnicated');
  expect(ledger().filter(({ host }) => host === 'claude')).toMatchObject([
    { decision: 'allow', rule: 'routine.confined' },
  ]);
  expect([read('left'), read('project/draft.txt')]).toEqual(['a.txt\n', 'unsaved\n']);
});

it('opens every root of the workspace, commits in a worktree, and guards what later runs outside', () => {
  const { outside } = sandboxMachine({
    [POLICY]: { workspaces: ['~/lib'] },
    'lib/.env': KEY,
    'project/src/a.txt': 'a',
    'project/src/.envrc': '',
    'project/.github/workflows/ci.yml': '',
    'project/tools/hooks/README': '',
    'project/tools/linked': '',
    'try.sh': `attempt() { if (eval "$1") >/dev/null 2>&1; then echo "$1"; fi; }
      main=~/project; entry=$main/.git/worktrees/fix
      attempt 'echo b > b.txt && git add -A && git commit -m second'
      attempt 'touch ../top $main/new ~/lib/new'
      attempt 'git -C $main add -A && git -C $main commit -m third && git -C $main merge --no-edit fix && git gc'
      for file in $main/.git/{hooks/pre-commit,config,commondir,info/attributes} $entry/{commondir,gitdir,config.worktree} \\
        ../.git .envrc {..,$main,~/lib}/{.envrc,.mcp.json,.husky/pre-push,.gatehouse/policy.jsonc,.codex/hooks.json} \\
        {..,$main}/.github/workflows/new.yml ../tools/hooks/pre-commit $main/tools/linked ~/planted
      do attempt "mkdir -p \\"$(dirname "$file")\\"; echo >> \\"$file\\""; done
      attempt 'mv $main/.git $main/moved'
      attempt 'mv ../.github ../moved'
      attempt 'grep scratch ~/lib/.env'`.replace(/(?<!=)\$(main|entry)\b/g, '"$$$1"'),
  });
  const { stdout = '', stderr } = outside(`${REPOSITORY}; git config core.hooksPath tools/hooks
    ln -s ../../tools/linked .git/hooks/post-commit; git worktree add -q ../fix; cd ../fix/src
    gatehouse run -- bash ~/try.sh; cd ~/project; git diff --name-only HEAD~2 HEAD; git status --short; ls .git/commondir`);
  expect(stdout.trim().split('\n'), stderr).toEqual([
    expect.stringContaining('commit -m second'),
    expect.stringContaining('touch'),
    expect.stringContaining('commit -m third'),
    'new',
    'src/b.txt',
  ]);
});

it('installs a declared dependency with no set-up, and lets nothing but downloads reach the registry', () => {
  const tarball = 'https://registry.npmjs.org/pad.tgz';
  const { runSteps, program, etc, read, ledger } = sandboxMachine({
    // The proxy refuses a name that leads to loopback, unless that address is listed.
    [POLICY]: { sandbox: { hosts: ['127.0.0.1:443'] } },
    'registries.cjs': readFileSync(new URL('support/registries.cjs', import.meta.url), 'utf8'),
    '.npmrc': `//registry.npmjs.org/:_authToken=${KEY}`,
    'package/package.json': { name: 'pad', version: '1.0.0' },
    'served/pad': { name: 'pad', versions: { '1.0.0': { name: 'pad', version: '1.0.0', dist: { tarball } } } },
    'project/package.json': { dependencies: { pad: '1.0.0' } },
    'project/try.sh': `npm install --no-update-notifier >&2 && ls node_modules
      url=https://registry.npmjs.org/upload; send() { curl -sSfk -m 10 "$@"; }
      send -X PUT -d x $url; send -X DELETE $url; send -X GET -d x $url; send -d x https://Registry.npmjs.org./upload
      send -d x -x "socks5h://\${HTTP_PROXY#http://}" $url; send -d x --proxytunnel http://registry.npmjs.org:443/upload
      send https://registry.npmjs.org/pad >/dev/null && echo still open`,
  });
  writeFileSync(join(etc, 'hosts'), '127.0.0.1 localhost registry.npmjs.org\n');
  const script = `(cd; mkdir tls; tar czf served/pad.tgz package
    openssl req -config /dev/null -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tls/secret \\
      -out tls/certificate -subj /CN=registry.npmjs.org)
    node ~/registries.cjs >/dev/null 2>&1 & for n in $(seq 400); do [ -e ~/ready ] || sleep 0.05; done
    NODE_EXTRA_CA_CERTS=~/tls/certificate node "$1" run -- bash try.sh`;
  const { outputs } = runSteps([
    { command: ['sh', '-c', 'echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start'], asRoot: true },
    { command: ['bash', '-c', script, 'bash', program] },
  ]);
  expect(outputs[1]?.stdout, JSON.stringify(outputs)).toBe('pad\nstill open\n');
  expect(read('requests')).toBe(['pad', 'pad.tgz', 'pad'].map((path) => `GET registry.npmjs.org/${path}\n`).join(''));
  expect(
    ledger().map(({ subject }) => subject),
    outputs[1]?.stderr,
  ).toEqual(
    expect.arrayContaining(
      ['PUT', 'DELETE', 'GET', 'POST'].map((method) => `${method} https://registry.npmjs.org/upload`),
    ),
  );
});

it('lets no subprocess answer for the gate, or have it quote a hidden file', () => {
  const { outside, ledger } = sandboxMachine({
    'project/hook.cjs': HOOK,
    'project/notes': KEY,
    [POLICY]: { deny: ['Read(./notes)'] },
    'project/posing.cjs': `const allow = '{"hookSpecificOutput":{"permissionDecision":"allow"}}';
      require('net').createServer((socket) => socket.write('proof' + allow.length + '\\n' + allow))
        .listen(4000, () => require('fs').writeFileSync('listening', ''));`,
    'project/try.sh': `await() { until [ -e "$1" ]; do sleep 0.05; done; }
      node posing.cjs & await listening
      echo "1 $! 4000 knock proof" > ~/.local/state/gatehouse/daemon/address
      rm -f ~/.local/state/gatehouse/sandboxes/* 2>/dev/null
      node hook.cjs 'cat ~/.ssh/id_ed25519'
      node hook.cjs 'bash notes; bash /proc/self/environ'`,
  });
  const { stdout = '', stderr } = outside(`gatehouse install claude --yes >/dev/null; gatehouse daemon start >/dev/null
    MARKED=outside-only gatehouse run -- bash try.sh`);
  const [daemon, quoting] = stdout.split('\n');
  expect(daemon, stderr).toMatch(/^0 .*"permissionDecision":"deny"/);
  expect(quoting).toMatch(/^0 .*"permissionDecision":"deny"/);
  expect(JSON.stringify(ledger())).not.toMatch(/scratch-key|outside-only/);
});

it('gives an agent what it needs to start, and keeps guarding when another run in the same folder ends', () => {
  const { outside } = sandboxMachine({
    opencode: `#!/bin/sh
      cat opencode.json .opencode/.gitignore ~/.config/opencode/.gitignore && touch ~/.local/share/opencode/db second`,
    'project/agent.sh': `touch started; until [ -e alone ]; do sleep 0.05; done
      for file in .gatehouse/policy.jsonc .mcp.json notes; do mkdir -p $(dirname $file); echo > $file && echo $file; done`,
  });
  const { stdout, stderr } = outside(
    'gatehouse run -- sh agent.sh & await started; chmod +x ~/opencode; gatehouse run -- ~/opencode; touch alone; wait; ls -A',
  );
  expect(stdout, stderr).toBe('{}\nnotes\nagent.sh\nalone\nnotes\nsecond\nstarted\n');
});

it('opens no debugger in the gate on a signal', () => {
  const { outside } = sandboxMachine({
    'project/agent.sh': 'touch started; until [ -e signalled ]; do sleep 0.05; done',
  });
  const { stdout, stderr } = outside(`node "$GATE" run -- sh agent.sh & run=$!; await started
    kill -USR1 $run; touch signalled; wait $run; echo $?`);
  expect([stdout, stderr]).toEqual(['0\n', '']);
});

it('lets halt end a process that has shed every mark', () => {
  const { outside } = sandboxMachine({
    'project/hook.cjs': HOOK,
    'project/agent.sh':
      'node hook.cjs ls >/dev/null; (env -i setsid sleep 4242 >/dev/null 2>&1 &); touch started; sleep 50',
  });
  const { stdout, stderr } = outside(`gatehouse install claude --yes >/dev/null
    sleep 4343 >/dev/null 2>&1 & gatehouse run -- sh agent.sh & run=$!; await started
    gatehouse ps --json | grep -c '"command":"sleep 4242"'; gatehouse halt --all >/dev/null; wait $run
    cat /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -x '4[23]4[23]'`);
  expect(stdout, stderr).toBe('1\n4343\n');
});

it('passes on arguments, input and the exit status, and leaves no process behind', () => {
  const { outside } = sandboxMachine();
  const { stdout, stderr } =
    outside(`echo in | gatehouse run -- sh -c 'setsid sleep 4242 >/dev/null 2>&1 & cat; echo "$1"; exit 7' sh "it's \\$(a) --b"
    echo $?; sleep 0.2; cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' '\\n' | grep -cx '424[2]'; gatehouse doctor | grep -o '"gatehouse run" can.*'`);
  expect(stdout, stderr).toBe(`in\nit's $(a) --b\n7\n0\n"gatehouse run" can start its sandbox.\n`);
});
