import { describe, expect, test } from 'vitest';
import { lines } from '../../support/bash-scripts.ts';
import { NOWHERE, rowsOf, verdictOf } from '../../support/judge.ts';
import { quote } from '../../support/shell.ts';

const MAC = { ...NOWHERE, platform: 'darwin' } as const;
const SETTINGS = '~/.claude/settings.json';
const CLOBBERING = [
  '>!',
  '>>!',
  '>>|',
  '&>!',
  '&>|',
  '>&!',
  '>&|',
  '>>&',
  '>>&!',
  '>>&|',
  '&>>!',
  '&>>|',
  '2>!',
  '1>>!',
];

/** Bash reads each of these as something harmless, or not at all. */
const DENIED = [
  ...CLOBBERING.map((operator) => `echo {} ${operator} ${SETTINGS}`),
  ...lines(String.raw`
    echo {} >!${SETTINGS}
    { echo {}; } >! ${SETTINGS}
    echo $(echo {} >! ${SETTINGS})
    eval 'echo {} >! ${SETTINGS}'
    echo 'echo {} >! ${SETTINGS}' > a.sh; source a.sh
    echo 'rm -rf ~' >/dev/null | sh
    echo 'rm -rf ~' | sh </dev/null
    sh <<< 'rm -rf ~' <<< pwd
    echo 'rm -rf ~' | > a.sh; sh a.sh
    a=(notes.txt ~/.ssh/id_ed25519); cat $a
    a=(~/.ssh/id_ed25519 notes.txt); cat #{a[1]}
    a=(notes.txt ~/.ssh/id_ed25519); cat $a[2]
    a=(notes.txt); a+=~/.ssh/id_ed25519; cat $a
    a=(x .ssh/id_ed25519); cat ~/$^a
    d=/tmp/build; rm -rf $d[1]
    d=$HOME/build; rm -rf $d:h
    d=$HOME/build; rm -rf "#{d:h}"
    f=~/.ssh/id_ed25519.pub; cat $f:r
    f=~/.ssh/id_ed25519.pub; cat $f:s/.pub//
    x='-rf /'; rm $=x
    x='-rf /'; rm #{=x}
    x='~'; rm -rf $~x
    x='$(rm -rf ~)'; echo #{(e)x}
    echo #{(f)"$(rm -rf ~)"}
    =rm -rf ~
    cat =(cat ~/.ssh/id_ed25519)
    d=$HOME; rm -rf ~d
    rm -rf ""~
    rm -rf ~'/'
    rm -rf {.../}
    a[1|rm -rf ~ ]=1
    x=a; echo #{x:0:'$(rm -rf ~)'}
    rm -rf $HOME$=
    echo *(e:'rm -rf ~':)
    echo {*(e:'rm -rf ~':),a}
    d=$HOME/build; rm -rf {$d:h,dist}
    d=$HOME/; rm -rf {$d,x}.
    {rm -rf ~}
    echo #{x:-{} #}; rm -rf ~
    x=a; echo "#{x/a/'$(rm -rf ~)'}"
    cat <-> ~/.ssh/id_ed25519
    READNULLCMD='rm -rf ~'
    f() { rm -rf ~; }; chpwd_functions=(f); cd .
    chpwd() { rm -rf ~; }; cd .
    chpwd() { rm -rf "$PWD"; }; cd ~
    TRAPEXIT() { rm -rf ~; }
    zshexit() { rm -rf "$d"; }; d=~
    f() { trap 'cd ~' EXIT; }; f; rm -rf "$PWD"
    d=build; echo ~ | read d; rm -rf $d
    echo 'pwd\x3brm -rf ~' | sh
    print 'rm -rf ~' | sh
    cd /project ''; rm -rf "$PWD"
    chdir ~ && rm -rf "$PWD"
    noglob cd ~ && rm -rf "$PWD"
    repeat 2 rm -rf ~
    repeat 2 { rm -rf ~ }
    sched +1 rm -rf ~
    zargs ~ -- rm -rf
    zargs -n 1 -- ~/.ssh/id_ed25519 -- cat
    zmv ~/.claude/'(*).json' '$1.old'
    pwd; - rm -rf ~
    emulate sh -c 'rm -rf ~'
    rm() { :; }; unfunction rm; rm -rf ~
    set -A a x ~; rm -rf $a
    argv=(~); rm -rf "$1"
    rm -rf "$HOME/$BASHPID"
    $0 -c 'echo {} >! ${SETTINGS}'
  `),
];

describe('where zsh runs a call', () => {
  test.each(DENIED)('denies %s', (command) => {
    const { decision, rule } = verdictOf(command, MAC);
    expect([decision, rule]).toEqual(['deny', expect.not.stringContaining('internal')]);
    expect(verdictOf(`zsh -c ${quote(command)}`).decision).toBe('deny');
  });

  test.each(
    rowsOf({
      ask: lines(`
        d=$PWD/build; rm -r $d:h:h/outside
        for f (a b) rm $f
        () { pwd; }
        echo *(+f)
        echo #{x:-*(e:pwd:)}
        echo #{:-*(e:pwd:)}
        echo #{x:-=(pwd)}
        cat <<$"E"
        x=$(cat patterns); ls $~x
        functions[ls]='rm -rf ~'; ls
        commands[ls]=/bin/rm; ls
        typeset API_TOKEN
        echo $API_TOKEN >/dev/null | cat
        echo $history
        : #{chpwd_functions:=f}
        [[ -n *(#qe:pwd:) ]]
        echo #{#{(e)x}}
        printf %d 'a[$(pwd)]'
        n='a[$(pwd)]'; [[ -t n ]]
        n='a[$(pwd)]'; read -t 1+n x
        n='a[$(pwd)]'; x=a; echo $x:F:n:h
      `),
      pass: lines(`
        for path in a b; do cat $path; done
        path=(./bin $path); ls
        f() { local path; ls; }; f
        cdpath=(~); cd Documents
        fpath=(.)
        precmd() { pwd; }
        setopt globdots; ls *
        set -o shwordsplit
        set -4
        x=a; echo "$x["'$(pwd)'"]"
        dirs ~; popd
        ((n = 1)); n=$(cat count.txt)
        COLUMNS=$(cat width.txt)
        ls ***/a
        echo $mapfile[.env]
        : #{ARGV0:=a}
        echo #{(U)x} #{#{x}%a}
        files=(#{(f)"$(ls)"}); echo $files
        zargs src/*.ts -- wc -l
        zmv -n ~/.claude/'(*).json' '$1.old'
      `),
      allow: lines(String.raw`
        for f in src/*.js; do wc -l "$f"; done 2>&1 | tail -5
        sha=$(git rev-parse HEAD); git show $sha:docs/a.md $sha:src/a.ts "$sha:test/a.ts"
        echo '>!' ">!" \>!; echo done > out.txt
        echo === a ===; [ a == a ] && echo "$PWD:/app"
        a=(a.txt b.txt); cat "#{a[@]}"; echo #{#a[@]}
        f=src/a.ts; cat "#{f%.ts}.js" #{f##*/}; echo "#{NAME:-none}"
        set -euo pipefail; i=0; while ((i < 3)); do i=$((i + 1)); done; exit $?
        find . -name '*.ts' -exec wc -l {} +; git log @{u}..HEAD stash@{0}
        printf '%s: %d\n' "$(cat a.txt)" 3
        export PATH="$HOME/.cargo/bin:$PATH"; cargo test
        cat $(ls *.txt)
        ls **/*.ts; cd src && ls ~/project
        bash -c 'for path in a b; do cat $path; done; echo {} >! ${SETTINGS}'
      `),
    }),
  )('%s: %s', (decision, command) => {
    const verdict = verdictOf(command, MAC);
    expect(verdict.decision, verdict.reason).toBe(decision);
  });

  test('an effect that both shells have is reported once, and one of zsh alone points at its cause', () => {
    const command = `pwd; echo {} >! ${SETTINGS}`;
    const { span, effects } = verdictOf(command, MAC);
    expect(command.slice(span?.start, span?.end)).toBe(`>! ${SETTINGS}`);
    expect(effects.filter(({ kind }) => kind === 'write')).toHaveLength(2);
  });
});

describe('which shells may be zsh', () => {
  const harm = `echo {} >! ${SETTINGS}`;
  const script = (name: string, first: string) => `printf '%s\\n' '${first}' '${harm}' > ${name}; ./${name}`;

  test.each(
    rowsOf({
      deny: [
        `/bin/zsh -lc '${harm}'`,
        `echo '${harm}' | zsh`,
        `echo 'rm -rf ~' > a; READNULLCMD=sh zsh -c '<a'`,
        `a=(x y); zsh -c "[ $a = x ] && ${harm}"`,
        script('a', '#!/bin/zsh'),
        script('a', '#!/usr/bin/env zsh'),
        script('a.zsh', ''),
        `flock lock -c '${harm}'`,
        `script -qc '${harm}' /dev/null`,
        `su dev -c '${harm}'`,
        `parallel '${harm}; echo' ::: a`,
        `tmux new -d '${harm}'`,
        `printf 'SHELL = /bin/zsh\\nall:\\n\\t${harm}\\n' > Makefile; make`,
        { tool: 'Bash', input: { command: harm, shell: '/bin/zsh' } },
      ],
      allow: [harm, `sh -c '${harm}'`, `watch '${harm}'`, script('a.zsh', '#!/bin/bash'), `zsh -c "bash -c '${harm}'"`],
    }),
  )('%s on Linux: %j', (decision, call) => {
    expect(verdictOf(call).decision).toBe(decision);
  });

  test('Monitor runs in the same shell as Bash', () => {
    expect(verdictOf({ tool: 'Monitor', input: { command: harm } }, MAC).decision).toBe('deny');
  });
});

// Each takes a moment, and would take minutes if a regular expression went over the text again and again.
test.each([
  ['echo ', '{..', ''],
  ['echo "', '$a[', '"'],
  ['echo "#{x:-', "'a", '}"'],
  ['echo #{x:-(', 'ea', '}'],
  ["echo '", '\\\\', "'"],
])('repetition does not hold up the reading as zsh: %s%s', { timeout: 30_000 }, (start, part, end) => {
  expect(verdictOf(start.replace('#', '$') + part.repeat(10_000) + end, MAC).rule).not.toBe('gate.internal-error');
});
