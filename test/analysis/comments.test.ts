import { expect, test } from 'vitest';
import { withoutComments } from '../../src/analysis/shell/comments.ts';

test.each([
  ['ls # why', 'ls'],
  ['# why\nls\n  # more "\npwd', '\nls\n\npwd'],
  ['a && # why\n b', 'a &&\n b'],
  ['x=(a # why\n b)', 'x=(a\n b)'],
  ['echo "$(ls # why\n)"', 'echo "$(ls\n)"'],
  ['echo $( # why\n ls)', 'echo $(\n ls)'],
  ['cat <<END # why\n# data\nEND', 'cat <<END\n# data\nEND'],
  ["bash -c 'ls # why'", "bash -c 'ls'"],
  ["sh <<'END'\nls # why\nEND", "sh <<'END'\nls\nEND"],
])('drops the comments of %j', (source, bare) => expect(withoutComments(source)).toBe(bare));

test.each([
  'echo "# a" \'# b\' c#d \\# $# ${#x} ${x#y}; rm z',
  'echo $((16#ff)); ((x = 2#1)); for ((i = 2#1; i < 3; i++)); do rm z; done',
  '[[ a =~ b#c ]] && rm z',
  'a[2#1]=b#c; rm z',
  'function a#b { rm z; }; for x in a#b; do :; done',
  'case a in a#b) rm z;; esac',
  'cat <<a#b; rm z\nx\na#b',
  'bash -c "ls # $(rm z)"',
  'sh <<END\n# $(rm z)\nEND',
  'echo `echo \\`a\\` b#c; rm z`',
  'echo "unclosed # a',
])('keeps all of %j', (source) => expect(withoutComments(source)).toBe(source));

test.each([
  ["eval 'a # why'", "eval 'a'"],
  ["sudo env bash -lc 'a # why'", "sudo env bash -lc 'a'"],
  ["sudo psql sh -c 'a # b'", "sudo psql sh -c 'a # b'"],
])('behind a wrapper, %s becomes %s', (source, bare) => {
  expect(withoutComments(source)).toBe(bare);
});
