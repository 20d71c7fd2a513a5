import fc from 'fast-check';
import { forms, lines } from './bash-scripts.ts';
import { quote } from './shell.ts';

const NAME = fc.constantFrom('x', 'x', 'y');
const TEXT = fc.constantFrom(
  ...lines(
    String.raw`a  b  ab  a/b.c  /a/b  ''  'a b'  ..  b:c  $'\.\x41'  $"a"  ~  ~/a  ""~  ~x  ~'/a'  {a..c}  {.../}  a{}`,
  ),
);
const SUFFIX = fc.constantFrom(
  ...lines(
    '[1]  [2]  [-1]  [0]  [1,2]  [@]  [*]  :h  :t  :r  :e  :u  :a  :h:t  :s/a/d/  :gs/b/d/  :fh  :q  :b  :hx  [1]:h',
  ),
);
const EXPANSION = forms(
  lines(`
    $<NAME>  $<NAME>  $<NAME><SUFFIX>  $<NAME><SUFFIX>  #{<NAME><SUFFIX>}  #{<NAME>}<TEXT>  $1<SUFFIX>  $@<SUFFIX>  $argv  $10  $*
    $=<NAME>  #{=<NAME>}  a$^<NAME>  #{^<NAME>}b  $~<NAME>  $+<NAME>  $#<NAME>  #{#<NAME>}  ~$<NAME>  $<NAME>~  {1..$#}
    #{<NAME>:-<TEXT>}  #{<NAME>:-$<NAME>}  #{<NAME>:+<TEXT>}  #{<NAME>:-{a}b}  #{<NAME>#<TEXT>}  #{<NAME>%$<NAME>}
    #{<NAME>/a/<TEXT>}  #{<NAME>/(a|b)/d}  #{<NAME>:1}  #{<NAME>:#a}  #{<NAME>:|y}  #{<NAME>[1]:-d}  #{<NAME>:=<TEXT>}
    $(echo <TEXT>)  $(echo - 'a\\tb')  $(print -r -- $<NAME>)  $(printf '%2$s%1$s' a b)  $(echo missing*)
  `),
  { NAME, SUFFIX, TEXT },
);
const WORD = forms(['<TEXT>', '<EXPANSION>', '<EXPANSION>', '"<EXPANSION>"'], { TEXT, EXPANSION });
const FOLDER = fc.constantFrom('a', 'b', '~', '~/a', '-', '+1', 'a b', '-q a', 'missing');
const STEP = forms(
  lines(`
    probe <WORD>  probe <WORD> <WORD>  probe <WORD> <WORD>  probe <WORD> 10>&2  {probe <WORD>}  { probe <WORD> }
    <NAME>=<WORD>  <NAME>=<WORD>  <NAME>+=<WORD>  <NAME>=(<WORD> <WORD>)  <NAME>+=(<WORD>)  <NAME>[1]=<WORD>  <NAME>=()
    1=<WORD>  argv=(<WORD> b)  set -- <WORD> <WORD>  shift  unset <NAME>  ((<NAME> = 1))  printf %d <NAME>=1  status=1
    cd <FOLDER>  chdir <FOLDER>  pushd <FOLDER>  popd  noglob cd <FOLDER>  command cd a  builtin cd <FOLDER>  true | cd <FOLDER>
    echo <WORD> | read <NAME>  echo a >&2 | read <NAME>  echo a | read <NAME> <<< b  read -A <NAME> <<< <WORD>
    nocorrect <NAME>=<WORD>  repeat 2 probe <WORD>  - probe <WORD>  : missing*  mapfile <NAME> <<< a  local <NAME>=<WORD>
    typeset -A <NAME>  trap 'cd a' EXIT  trap 'probe $x' EXIT  true | break  return
  `),
  { NAME, WORD, FOLDER },
);
const LIST = fc.array(STEP, { minLength: 1, maxLength: 3 }).map((steps) => steps.join('; '));
const COMPOUND = forms(
  lines(`
    <LIST>  <LIST>  f() { <LIST>; }; f <WORD>  eval <CODE>  for <NAME> in a <WORD>; do <LIST>; done  ( <LIST> )
    if [ -d a ]; then <LIST>; fi  true | { <LIST>; }
  `),
  { LIST, NAME, WORD, CODE: LIST.map(quote) },
);

/** Scripts in the syntax that Bash parses and zsh reads otherwise. They run builtins and `probe`, and write no file. */
export const zshScript = forms(['<START>; set -- r/s.t "u v"\n<COMPOUND>\n<COMPOUND>\nprobe "$x" $y "$1"'], {
  START: fc.constantFrom('x=/p/q.r; y="a b"', "x=(p/q 'a b' ''); y=", 'x=ab; y=(a b)'),
  COMPOUND,
});

const TOKEN = fc.constantFrom(
  ...lines(String.raw`
    ;probe  ;probe  probe  a  x  $x  $  #{x:-  #{x#  #{x/  {  }  }  (  )  [  ]  $(  $((  ))  '  '  "  "  \  #  =  x=  x[  ]=1
    !  &  |  ;  <  <<<  >&2  ~  :h  ,  ..  -  $'  $"  $[  [[  ]]  ((  1  $~  $=  $+  $#
  `),
  ...[' ', ' ', ' ', ' ', '\n', '\\\n', '`', ' ; probe b ; '],
);

/** Punctuation in any order, to find where the two shells end a word, a quote or a comment at different places. */
export const punctuation = fc
  .tuple(fc.constantFrom('probe ', 'probe ', ''), fc.array(TOKEN, { minLength: 2, maxLength: 7, size: 'max' }))
  .map(([start, tokens]) => `x=p/q; ${start}${tokens.join('')}`);
