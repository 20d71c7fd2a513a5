import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { analyse } from '../../../src/analysis/analyse.ts';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { NOWHERE } from '../../support/judge.ts';

// Real bash is the oracle. Each row only sets variables and prints its arguments.
const SHOW = "printf '%s\\0'";

test.each([
  `SHOW a "b c" 'd  e' f\\ g "" $'h\\ti' "j"'k'l`,
  'SHOW ~ ~/a "~" \\~ a~ x=~/b ~"/c"',
  'SHOW {a,b}{1..3} x{,y} {a,{b,c}}d {x} "{a,b}" {a\\,b,c} {05..10..2} {c..a} {a,"b c"}',
  'v="a  b"; SHOW $v "$v" x${v}y "$v"$v',
  'e=; SHOW 1 $e "$e" ${e:-d} ${e:+p} 2',
  'p=/a/b.tar.gz; SHOW ${p##*/} ${p%.*} ${p%%.*} ${p#/a} ${p/a/x} ${p//a/x} ${p:3} ${p:1:3} ${p^^}',
  'a=(x "y z"); a+=(w); SHOW "${a[@]}" ${a[@]} "${a[*]}" "${a[1]}" $a "<${a[@]}>"',
  'set -- a "b c" d; shift; SHOW "$@" $* "$*" $# "$2" "$3"',
  'IFS=:; v="a b:c"; SHOW $v',
  's=ab; s+=cd; n=s; SHOW $s ${!n}',
  'SHOW $(echo a   b) "$(echo a; echo b)" "$(printf "%s-" x y)" `echo c`',
  'f() { local v=in; SHOW "$v" "$1"; }; v=out; f "$v"',
  'v=1; SHOW "$(cat <<E\n$v \\$v \'q\' "r"\nE\n)" "$(cat <<\'E\'\n$v\nE\n)"',
  'v=a; eval "w=\\$v\\$v"; SHOW $w',
  'printf -v v "%s/%s" a b; read -r w <<< "c d"; SHOW $v "$w"',
])('expands as bash does: %s', (row) => {
  const command = row.replace('SHOW', SHOW);
  const real = execFileSync('bash', ['-c', command], {
    env: { HOME: NOWHERE.home, PATH: process.env.PATH },
    encoding: 'utf8',
  });
  const effects = analyse({ ...NOWHERE, tool: 'Bash', input: { command } }, createMachine(NOWHERE), DEFAULT_POLICY);
  const shown = effects.findLast(({ invocation }) => invocation.args[0] === '%s\\0');
  expect(shown?.invocation.args.slice(1)).toEqual(real.split('\0').slice(0, -1));
});
