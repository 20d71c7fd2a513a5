import { derivedFrom, isResolved, mayBeFlag, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read, use, write } from '../../files/actions.ts';
import { opens, PERL } from '../../languages/scan/perl.ts';
import { RUBY, RUBY_LIBRARIES } from '../../languages/scan/ruby.ts';
import { Scan, type Token } from '../../languages/scan/scanner.ts';
import { followScript, followSource } from '../../scripts/follow.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Handler, Program } from '../program.ts';

/** Perl and Ruby, whose command lines have the same shape. */

interface Dialect {
  readonly tokens: readonly Token[];
  /** One flag at the start of a cluster. */
  readonly flag: RegExp;
  /** The flags that take the rest of the word, or else the next one. */
  readonly code: RegExp;
  readonly library: RegExp;
  /** Libraries that add nothing but plain functions. */
  readonly plainLibraries: RegExp;
  /** Code that reads the files among its arguments by itself. */
  readonly readsArguments: RegExp;
}

interface Line {
  readonly code: string[];
  readonly flags: string[];
  readonly operands: string[];
}

function readLine(command: Command, dialect: Dialect): Line {
  const line: Line = { code: [], flags: [], operands: [...command.args] };
  const { operands } = line;
  while (/^-./.test(operands[0] ?? '')) {
    const word = operands.shift() ?? '';
    if (word === '--') return line;
    if (word === '--version') line.flags.push('v');
    else readCluster(command, dialect, word, line);
  }
  if (line.code.length > 0 && mayBeFlag(operands[0] ?? ''))
    command.unknown(`the argument ${operands[0]} of ${command.program}`);
  return line;
}

function readCluster(command: Command, dialect: Dialect, word: string, { code, flags, operands }: Line): void {
  let rest = word.slice(1);
  for (let flag = dialect.flag.exec(rest)?.[0]; flag; flag = dialect.flag.exec(rest)?.[0]) {
    flags.push(flag);
    rest = rest.slice(flag.length);
  }
  const value = (): string => rest.slice(1) || (operands.shift() ?? '');
  if (dialect.code.test(rest)) code.push(value());
  else if (rest !== '' && !(dialect.library.test(rest) && dialect.plainLibraries.test(value())))
    command.unknown(`the flag ${word} of ${command.program}`);
}

function interpreter(dialect: Dialect): Handler {
  return (command) => {
    const { code, flags, operands } = readLine(command, dialect);
    if (code.length === 0 && operands.length === 0 && flags.some((flag) => /^v$/i.test(flag))) return UNKNOWN;
    const script = code.length > 0 ? undefined : (operands.shift() ?? '-');
    if (script === '-' && command.stdin === undefined)
      return void command.unknown(`an interactive ${command.program}`, 'typing');
    // Perl runs parts of a script even to check it.
    if (flags.includes('c') && dialect.tokens === RUBY) return void use(command, script ?? '-');
    const follow = (source: string, inner: Command): string => {
      const scan = new Scan(inner, dialect.tokens, operands);
      scan.run(source);
      if (losesAll(source, flags)) for (const path of operands) write(inner, path, { content: '' });
      return filter(scan, flags, flags.some((flag) => /^[npaF]/.test(flag)) || dialect.readsArguments.test(source));
    };
    if (script === undefined) return followSource(command, code.join('\n'), follow);
    noteOpaqueArguments(command, operands);
    return followScript(command, script, follow);
  };
}

/** Editing in place keeps only what is printed, and `-n` prints nothing by itself. */
function losesAll(source: string, flags: readonly string[]): boolean {
  const prints = flags.includes('p') || /\b(?:print\w*|say|puts|putc|pp?|\w*write|display)\b|<</.test(source);
  return flags.includes('i') && flags.includes('n') && !prints;
}

/** Reports what happens to the files among the arguments, and returns what is printed. */
function filter(scan: Scan, flags: readonly string[], readsFiles: boolean): string {
  const { command, args } = scan;
  const backup = flags.find((flag) => flag.startsWith('i'))?.slice(1);
  if (!readsFiles) return derivedFrom(scan.printed, command.stdin, ...args);
  for (const path of args) {
    if (backup !== undefined) edit(scan, path, backup);
    // Perl opens a name such as `command|` as a pipe.
    else if (/[<>|]/.test(path)) opens(scan, [path]);
    else scan.takes(read(command, path));
  }
  return backup !== undefined && args.length > 0 ? UNKNOWN : derivedFrom(scan.printed, command.stdin);
}

function edit({ command, printed }: Scan, path: string, backup: string): void {
  // Code that edits a file can still show its lines, on standard error or after the last one.
  const content = derivedFrom(printed, read(command, path));
  write(command, path, { mode: 'edit', content });
  if (/[*/]/.test(backup) || !isResolved(backup)) command.unknown(`the backup ${backup} of ${command.program}`);
  else if (backup !== '') write(command, path + backup, { content });
}

export const LINE_TOOLS: readonly Program[] = [
  {
    names: ['perl'],
    versioned: true,
    handler: interpreter({
      tokens: PERL,
      flag: /^(?:[npawWcvVTtg]|[l0][0-7]*|C[\dIOESioDAL]*|i\S*$|F[^\s/'"]*$)/,
      code: /^[eE]/,
      library: /^[Mm]/,
      plainLibraries: /^(?:strict|warnings|utf8)$/,
      readsArguments: /<>|\beof\b/,
    }),
    examples: {
      allow: [
        'perl -v',
        "perl -pi -e 's/foo/bar/g' src/a.ts src/b.ts",
        "perl -0pi.bak -e 's{a/b}{c}gs; s|x|$1|' a.txt",
        "perl -ne 'print if /system/ .. /unlink/' a.log",
        `perl -lane '$n{$F[0]} += $F[1] / 2; END { print "$_ $n{$_}" for sort keys %n }' a.log`,
        "perl -pe 's/(\\d+)/$1 + 1/e' a.txt",
      ],
      pass: [
        'perl',
        `perl -e 'print %{"ENV"}'`,
        "perl -MSocket -e 'print 1'",
        `perl -e 'print "@{[ kill 9, 1 ]}"'`,
        `perl -e 'print "$a[kill 9, 1]"'`,
        "perl -ne '/(?{ kill 9, 1 })/' a",
        `perl -e '@ARGV = ("x|"); <>'`,
        "perl -e 'time /1; kill 9, 1; 1/ 1'",
      ],
      ask: [
        "perl -pi -e 's/a/b/' /etc/hosts",
        "perl -e 'print $ENV{API_KEY}'",
        "perl -pe 's/(.*)/$1/ee' a",
        "perl -ne 'unlink' a",
      ],
      deny: [
        `perl -e 'system("rm -rf ~")'`,
        `perl -e 'system "rm", "-rf", $ENV{HOME}'`,
        "perl -pe 's/a/`rm -rf ~`/e' a",
        `perl -e 'open(my $f, "<", "$ENV{HOME}/.ssh/id_rsa"); print <$f>'`,
        "perl -ne 'print' ~/.ssh/id_rsa",
        "perl -ne 'print' 'rm -rf ~|'",
        `perl -MFile::Path -e 'rmtree("/")'`,
      ],
    },
  },
  {
    names: ['ruby'],
    versioned: true,
    handler: interpreter({
      tokens: RUBY,
      flag: /^(?:[npalwcv]|W\d?|0[0-7]*|[iF]\S*$)/,
      code: /^e/,
      library: /^r/,
      plainLibraries: RUBY_LIBRARIES,
      readsArguments: /(?<!STDIN\.|stdin\.)\bgets\b|ARGF/,
    }),
    examples: {
      allow: [
        'ruby --version',
        'ruby -c app/a.rb',
        `ruby -ryaml -e 'd = YAML.load_file("a.yml"); d["jobs"].each { |k, v| puts "#{k}: #{v.size}" }'`,
        `ruby -pi -e '$_.gsub!(/a/, "b")' a.txt`,
      ],
      pass: [
        `ruby -e '1.send(:exit)'`,
        `ruby -e 'puts "#{Process.kill(9, 1)}"'`,
        `ruby -rsocket -e 'p 1'`,
        `ruby -e 'load = 1; load("a")'`,
      ],
      ask: [`ruby -e 'puts ENV["API_KEY"]'`, `ruby -e 'eval STDIN.read'`, `ruby -e 'File.write("/etc/hosts", "")'`],
      deny: [
        "ruby -e '`rm -rf ~`'",
        `ruby -rfileutils -e 'FileUtils.rm_rf(Dir.home)'`,
        `ruby -e 'puts File.read(File.expand_path("~/.ssh/id_rsa"))'`,
        `ruby -e 'puts "#{system("rm -rf ~")}"'`,
      ],
    },
  },
];
