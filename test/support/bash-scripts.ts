import fc from 'fast-check';
import { quote } from './shell.ts';

/**
 * Shell scripts that are safe to run: they hold builtins that change the shell's own state, `bash -c`, and `probe`.
 * No value is ever run, every loop ends, and no function calls itself.
 */

type Text = fc.Arbitrary<string>;

/** One of the forms, with each `<SLOT>` filled in. */
export function forms(list: readonly string[], slots: Readonly<Record<string, Text>>): Text {
  const filled = (form: string) =>
    fc
      .tuple(...form.split(/<([A-Z]+)>/).map((part, index) => (index % 2 ? (slots[part] as Text) : fc.constant(part))))
      .map((parts) => parts.join(''));
  return fc.oneof(...list.map(filled));
}

/** `#{` stands for `${`, which a template cannot hold. */
export const lines = (text: string) =>
  text
    .replaceAll('#{', '${')
    .trim()
    .split(/\s*\n\s*| {2,}/);

const NAME = fc.constantFrom('x', 'x', 'y');
const TEXT = fc.constantFrom('a', 'b', 'c', 'ab', "''", "'a b'", 'b:c', "' c::a'");
const EXPANSION = forms(
  lines(`
    $<NAME>  $<NAME>  $1  $2  $@  $*  $#  #{<NAME>[@]}  #{<NAME>[*]}  #{<NAME>[1]}  #{@:2}
    #{<NAME>:-<TEXT>}  #{<NAME>-d}  #{<NAME>:=d}  #{<NAME>=d}  #{<NAME>:+d}  #{<NAME>+d}  #{<NAME>:-#{<NAME>:=d}}
    #{<NAME>:+#{<NAME>:=d}}  #{<NAME>[1]:=d}  #{<NAME>[@]:-d}  #{1-d}  #{@:-d}  #{*#a}
    #{<NAME>#a}  #{<NAME>%%b*}  #{<NAME>/a/d}  #{<NAME>:1}  #{<NAME>^^}  $(echo $<NAME>)
  `),
  { NAME, TEXT: fc.constantFrom('d', '"d e"') },
);
const WORD = forms(['<TEXT>', '<TEXT>', '<TEXT>', '<EXPANSION>', '"<EXPANSION>"'], { TEXT, EXPANSION });
const FOLDER = fc.constantFrom('a', 'b', 'a/..', '~', '~/a', '-', 'missing');

const STEP = forms(
  lines(`
    <SET>  <SET>  <SET>  <SET>  <SET> <SET>  <NAME>+=<WORD>  <NAME>=(<WORD> <WORD>)  <NAME>+=(<WORD>)  <NAME>=()  <NAME>[1]=<WORD>
    <DECLARE> <NAME>  <DECLARE> <SET>  <DECLARE> <SET>  <DECLARE> <SET> <SET>  <DECLARE> <NAME>+=<WORD>  <DECLARE> "<NAME>=a"
    <DECLARE> <NAME>=(<WORD> b)  <SET> <DECLARE> <NAME>  unset <NAME>  unset <NAME>  unset '<NAME>[0]'
    set -- <WORD> <WORD>  set --  shift  shift 2  set -e  set +e  set -a  IFS=:  IFS=  unset IFS
    read <NAME> <<< <WORD>  IFS=: read -r x y <<< <WORD>  IFS= read -r <NAME> <<< <WORD>  read -a <NAME> <<< <WORD>
    read -d : <NAME> <<< <WORD>  mapfile <NAME> <<< <WORD>  mapfile -t <NAME> <<< <WORD>  printf -v <NAME> %s <WORD>
    : <WORD>  ((<NAME> = 1))  ((0 && (<NAME> = 1)))  let x=1,y=2  cd <FOLDER>  cd <FOLDER>  pushd <FOLDER>  pushd <FOLDER>  pushd  popd  popd  PWD=a
    <ERROR>  <ERROR>  ((<NAME> = 1 / 0))  ((<NAME>++))  let '0 && (x = 1)'  [[ <NAME>=1 -eq 1 ]]  <NAME>=y=1  ((<NAME>))  <SET> :
    break  continue  break 2  continue 2  return  return 1  exit  true  false  probe <WORD> <WORD>  <SHOW>  <SHOW>  <SHOW>
  `),
  {
    NAME,
    WORD,
    FOLDER,
    SET: forms(['<NAME>=<WORD>'], { NAME, WORD }),
    ERROR: forms(
      lines(`
        : $((1 / 0))  : $((<NAME> + 1))  <NAME>=a$((<NAME> = 1, 08))  <NAME>[-9]=a  <NAME>[0]=(a)  : #{<NAME>[<NAME>]}  : #{<NAME>:1:-5}
        : #{<NAME>:<NAME>}  : #{3:=a}  : #{<NAME>:?}  (('x[1 / 0]'))  unset '<NAME>[1 / 0]'  : <<< $((1 / 0))  shift 1 1
        <NAME>=$(echo a$((1 / 0)))  <NAME>=$(: $((1 / 0)); echo a)  <NAME>=$((1)); <NAME>=#{<NAME>#1}
      `),
      { NAME },
    ),
    SHOW: fc.constant('probe "$x" "$y" "$1"'),
    DECLARE: fc.constantFrom(
      ...lines(`
        local  local  local  declare  declare -g  declare -x  declare -a  local -r  readonly  export  export  export -n
      `),
    ),
  },
);

const COMPOUNDS = lines(`
  { <LIST>; }  ( <LIST> )  <STEP> && <STEP>  <STEP> || <STEP>  <TEST> && { <LIST>; }  <STEP> | { <LIST>; }  ! <STEP>
  if <TEST>; then <LIST>; fi  if <LIST>; then <LIST>; else <LIST>; fi
  case <WORD> in a) <LIST>;; <WORD>) <LIST>;& *) <LIST>;; esac
  for <NAME> in a <WORD>; do <LIST>; done  for <NAME>; do <LIST>; done  for i in 1 2; do <LIST>; done
  while ((n++ < 3)); do <LIST>; done  while ((n++ < 3)) && { <LIST>; }; do <LIST>; done
  until ((n++ > 2)) || { <LIST>; }; do <LIST>; done
  for ((; n++ < 3; <NAME> = 1)); do <LIST>; done  while read <NAME>; do <LIST>; done <<< <WORD>
  eval <CODE>  <NAME>=<WORD> eval <CODE>  bash -c <SCRIPT> bash <WORD>  <NAME>=<WORD> bash -c <SCRIPT>
`);

const BETWEEN = fc.constantFrom('; ', '; ', '\n', '; \\\n', ' # \\\n', '; : <<E\na\nE\n');

function list(depth: number, callable: readonly string[]): Text {
  const calls = callable.map((name) => forms([name, `${name} <WORD> <WORD>`, `<NAME>=<WORD> ${name}`], { NAME, WORD }));
  const simple = fc.oneof({ arbitrary: STEP, weight: 5 }, ...calls);
  const joined = (step: Text) =>
    fc.tuple(fc.array(step, { minLength: 1, maxLength: 3 }), BETWEEN).map(([steps, between]) => steps.join(between));
  if (depth === 0) return joined(simple);
  const LIST = list(depth - 1, callable);
  const TEST = fc.constantFrom('[ -d a ]', '[ -d missing ]');
  return joined(
    fc.oneof(
      simple,
      forms(COMPOUNDS, { NAME, WORD, TEST, LIST, STEP: simple, CODE: LIST.map(quote), SCRIPT: list(0, []).map(quote) }),
    ),
  );
}

export const harmlessScript: Text = forms(
  [
    'n=0; <START>\ng() { <G>; }\nf() { <F>; }\n<MAIN>\n<MAIN>\nprobe "$x" "$y" "$1"; probe "${x[@]}"; bash -c \'probe "$x"\'',
  ],
  {
    START: fc.constantFrom('x=p; y=q; set -- r s', 'export x=p y=', 'x=(p q); y=r'),
    G: list(1, []),
    F: list(1, ['g']),
    MAIN: list(2, ['f', 'g']),
  },
);
