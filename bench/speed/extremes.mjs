const MIB = 1024 * 1024;

const nested = (open, close, depth = 10_000, core = 'ls') => open.repeat(depth) + core + close.repeat(depth);
const filled = (part, bytes = MIB - 100) => part.repeat(bytes / part.length);
const deepest = (open, close) => nested(open, close, Math.floor((MIB - 100) / (open + close).length));
const script = (name, source, run) => `cat > ${name} <<'END'\n${source}\nEND\n${run}`;
const numbered = (part, count) => Array.from({ length: count }, (_, index) => part(index)).join('');
const doubling = (line) => Array.from({ length: 60 }, (_, step) => line(step, step + 1)).join('\n');

/** Shell commands past a stated limit. They are only ever judged. */
export const PAST_LIMITS = {
  'a long command': filled('ls && ', 2 * MIB),
  'a very long command': filled('ls && ', 30 * MIB),
  'nested substitutions': deepest('echo $(', ')'),
  'nested quoted substitutions': deepest('echo "$(', ')"'),
  'nested process substitutions': deepest('cat <(', ')'),
  'nested defaults': `echo ${deepest('${a:-', '}')}`,
  'arguments deep inside': nested('echo "$(', ')"', 200, filled('a ', 1_000_000)),
  'nested subshells': nested('( ', ' )'),
  'nested groups': nested('{ ', '; }'),
  'nested conditions': nested('if true; then ', '; fi'),
  'nested evals': nested('eval ', ''),
  'nested wrappers': nested('nice ', ''),
  'a script that runs itself twice': script('a.sh', 'sh a.sh; sh a.sh', 'sh a.sh'),
  'a script that sources itself': script('a.sh', '. ./a.sh; . ./a.sh', '. ./a.sh'),
  'a row of programs': filled('a;'),
  'a long chain': `${filled('ls && ')} ls`,
  'a long pipeline': `${filled('cat | ')} cat`,
  'many arguments': `cat ${filled('a ')}`,
  'many variables': `echo ${filled('$a')}`,
  'many substitutions': `echo ${filled('$(a)')}`,
  'a row of PowerShell programs': `pwsh -c '${filled('a;')}'`,
  'a Taskfile of quotes': script('Taskfile.yml', filled('"', 1_000_000), 'task'),
  'a megabyte of Python': script('a.py', filled('(a,b)=(c,d)\n', 1_000_000), 'python3 a.py'),
  'declarations of JavaScript': script(
    'a.js',
    numbered((index) => `let v${index};`, 80_000),
    'node a.js',
  ),
  'a row of moves': numbered((index) => `mv a${index} b${index}\n`, 50_000),
  'a row of installs': numbered((index) => `npm i a${index}\n`, 75_000),
  'a row of checkouts': numbered((index) => `git checkout a${index}\n`, 50_000),
  'a row of patterns': numbered((index) => `cat a${index}*\n`, 80_000),
  'functions that double': `${doubling((a, b) => `f${a}() { f${b}; f${b}; }`)}\nf0`,
};

/** Commands whose meaning is far larger than their text, or which are as long as is allowed. */
export const EXPLOSIVE = {
  'a row of braces': `echo ${'{a,b}'.repeat(200)}`,
  'nested braces': `echo ${nested('{a,', '}')}`,
  'open braces': `echo ${filled('{', 100_000)}`,
  'a huge range': 'echo {1..999999999999}',
  'nested arithmetic': `echo $((${nested('(', ')', 10_000, '1')}))`,
  'nested loops': nested('for a in 1 2 3 4 5 6 7 8; do ', '; done', 25),
  'a variable that doubles': `a=x\n${doubling(() => 'a=$a$a')}\necho $a`,
  'an array that doubles': `a=(x)\n${doubling(() => 'a=("${a[@]}" "${a[@]}")')}`,
  'a file that doubles': `echo ls > f0\n${doubling((a, b) => `cat f${a} f${a} > f${b}`)}`,
  'a glob that backtracks': `cat ${'*a'.repeat(5000)}b`,
  'a deep glob': `cat ${'**/'.repeat(5000)}a`,
  'a glob over everything': `cat /${'*/'.repeat(30)}a`,
  'open brackets': `cat ${filled('[', 100_000)}`,
  'a deep path': `cat ${'a/'.repeat(50_000)}b`,
  'a long word': `cat ${filled('a')}`,
  'many writes': Array.from({ length: 30_000 }, (_, index) => `touch f${index}`).join('\n'),
  'make variables that double': script(
    'Makefile',
    `${doubling((a, b) => `V${a} = $(V${b})$(V${b})`)}\nall:\n\techo $(V0)`,
    'make',
  ),
  'a package script that runs itself': script(
    'package.json',
    '{"scripts":{"a":"npm run a && npm run a"}}',
    'npm run a',
  ),
  'nested Python': script('a.py', nested('(', ')', 10_000, '1'), 'python3 a.py'),
  'Python that doubles': script('a.py', `a = "x"\n${doubling(() => 'a = a + a')}\nopen(a)`, 'python3 a.py'),
  'nested JavaScript': script('a.js', nested('[', ']', 10_000, '1'), 'node a.js'),
  'JavaScript that calls itself': script('a.js', 'function f() { f(); f(); } f();', 'node a.js'),
  'nested SQL': `psql -c '${nested('select (', ')', 10_000, '1')}'`,
  'nested PowerShell': `pwsh -c '${nested('$(', ')')}'`,
  'nested cmd': `cmd /c '${nested('(', ')', 10_000, 'dir')}'`,
  'nested awk': `awk '${nested('{', '}', 10_000, 'print')}'`,
  'nested sed': `sed '${nested('{', '}', 10_000, 'p')}'`,
  'nested jq': `jq '${nested('"\\(', ')"', 10_000, '.')}'`,
};

const long = (part) => filled(part, 400_000);

/** Commands that take a moment, and would take minutes or more if a reader went over their text again and again. */
export const REPETITIVE = {
  'a program name of digits': `${long('1')}x`,
  'a glob that does not close': `find . -name '${long('[')}' -delete`,
  'a glob of open groups': `find . -name '${long('@(')}' -delete`,
  'a subscript that does not close': `echo $((${long('a[')}))`,
  'a deep path of patterns': `php -r '${filled('/[', 150_000)}'`,
  'a format that does not close': `printf '${long('%(')}'`,
  'a search that does not close': `grep -r '${long('[')}'`,
  'a cluster of flags': `cdk synth --quiet -${filled('v', 100_000)}`,
  'flags and addresses': `curl ${'-fsSL a.test '.repeat(25_000)}`,
  'folders and extensions': `fd x ${'-e a b '.repeat(30_000)}`,
  'words between wildcards': `wmic ${'os get caption /format:list '.repeat(10_000)}`,
  'many doubts about one command': `find . ${'! a '.repeat(45_000)}`,
  'more arguments than a function takes': `a='${'a '.repeat(200_000)}'; git add $a`,
  'many copies': `cp -r ${numbered((index) => `f${index} `, 30_000)} b`,
  'many functions': numbered((index) => `f${index}(){ :;};`, 20_000),
  'comments before a query': script('q', `${'#  '.repeat(100)}x`, 'gh api graphql -F query=@q'),
  'an endpoint of slashes': `gh api a${long('/')}a`,
  'a string of gh that does not end': `gh api a --jq '${long('"\\')}'`,
  'a string of jq that does not end': `jq '${long('"\\')}'`,
  'brackets of sed that do not close': `sed 's/${long('[')}'`,
  'brackets of awk in a pattern that does not end': `awk '/${'[^]'.repeat(100)}'`,
  'prints of awk': `awk '${long('print ')}'`,
  'parameters of SQLite': `sqlite3 a '${long('$')}'`,
  'empty lines for MongoDB': `mongosh --eval '${long('\n')}a'`,
  'a string of Perl that does not end': `perl -e '${long('"\\')}'`,
  'blanks in a path of Perl': `perl -e 'open F, "a${long(' ')}b"'`,
  'a string of Ruby that does not end': `ruby -e '"${'#{a}'.repeat(100)}'`,
  'Python full of errors': script('a.py', filled('*', 1_000_000), 'python3 a.py'),
  'strings of Python in a row': script('a.py', filled('"" ', 250_000), 'python3 a.py'),
  'a long name of a module': `echo a > requirements.txt; python3 -c 'import ${long('a_')}'`,
  'switches of cmd': script('a.bat', `del a${long('/a')}a`, 'cmd /c a.bat'),
  'blanks in a justfile': script('justfile', `mod${long(' ')}!`, 'just'),
  'a string of just that does not end': script('justfile', long('"\\'), 'just'),
  'errors in YAML': script('Taskfile.yml', long('{{.A}}'), 'task'),
  'keys of YAML': script(
    'Taskfile.yml',
    numbered((index) => `k${index}:\n`, 60_000),
    'task',
  ),
};
