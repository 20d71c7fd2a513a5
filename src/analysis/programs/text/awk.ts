import { derivedFrom, isResolved, SECRET } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { noteEmptiedInput, read, write } from '../../files/actions.ts';
import { environmentValue } from '../../shells/environment.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { type AwkAction, printsNothing, scanAwk } from './awk-program.ts';
import { firstFields, inputOf, recordInput } from './lines.ts';
import { patternsBetweenSlashes, searchPatches } from './patches.ts';
import { followProgram } from './program-text.ts';

const FLAGS = {
  text: '-F --field-separator -v --assign -f --file -e --source -i --include',
  switch: '-b -c -P --posix --traditional -M --bignum --csv -k -S --sandbox --re-interval --version --help',
};
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const PRINTS_FIRST_FIELD = /^\s*\{\s*print \$1;?\s*\}\s*$/;

function perform(command: Command, { kind, text }: AwkAction, input: string): string | undefined {
  switch (kind) {
    case 'run':
      return command.shell(isResolved(text) ? text : input);
    case 'feed':
      return command.with({ stdin: input }).shell(isResolved(text) ? text : input);
    case 'read':
      if (text.startsWith('/inet')) command.unknown(`the connection ${text}`);
      return read(command, text);
    case 'write':
    case 'append':
      return void write(command, text, { mode: kind === 'write' ? 'replace' : 'append', content: input });
    case 'empty':
      return void write(command, text, { content: '' });
    case 'environment':
      return isResolved(text) ? environmentValue(command, text) : SECRET;
    case 'unknown':
      return void command.unknown(`${text} in an awk program`, 'code');
  }
}

function awk(command: Command): string {
  const { options } = readOptions(command, FLAGS, { stopAtOperand: true });
  const files = options.values('-f', '--file');
  const given = options.values('-e', '--source');
  const texts = given.length + files.length > 0 ? given : options.operands.slice(0, 1);
  const rest = options.operands.slice(texts === given ? 0 : 1);
  const paths = rest.filter((operand) => !ASSIGNMENT.test(operand));
  const isBare = options.flags.every(({ name }) => name === '-F') && paths.length === rest.length;
  if (isBare && PRINTS_FIRST_FIELD.test(texts[0] ?? '')) return firstFields(command, paths, options.value('-F') ?? ' ');

  searchPatches(command, patternsBetweenSlashes(texts), paths);
  const libraries = options.values('-i', '--include');
  const readers = recordInput(command);
  const text = inputOf(command, paths);
  const input = derivedFrom(text, ...command.args);
  const added = followProgram(command, { texts, files }, (source, script) => {
    const actions = scanAwk(source, script.analysis.budget);
    for (const action of actions) if (action.kind === 'write') noteEmptiedInput(script, action.text, readers);
    // What one action takes in, any other may pass on.
    const sources = actions.filter(({ kind }) => kind === 'read' || kind === 'environment');
    const known = derivedFrom(input, ...sources.map((action) => perform(script, action, input)));
    const others = actions.filter((action) => !sources.includes(action));
    return derivedFrom(known, ...others.map((action) => perform(script, action, known)));
  });
  if (libraries.some((name) => name !== 'inplace')) command.unknown(`the awk library ${libraries.join(', ')}`, 'code');
  if (libraries.length > 0) {
    const losesAll = files.length === 0 && texts.every((each) => isResolved(each) && printsNothing(each));
    for (const path of paths) write(command, path, losesAll ? { content: '' } : { mode: 'edit', content: added });
  }
  return derivedFrom(text, added);
}

export const AWK: Program = {
  names: ['awk', 'gawk', 'mawk', 'nawk'],
  handler: awk,
  examples: {
    allow: [
      "awk -F, 'NR>1 && $3 > 5 || /a|b/ {print $1, ($2 > 3), $4/2}' a.csv",
      'awk \'/system/ {print "a > b | c"}\' a.txt',
      'awk \'{print $1 > "out.txt"}\' a.txt',
      'awk \'{print | "sort -u"}\' a.txt',
      'awk -v n="$N" \'{sub(/[^/]*$/, ""); getline; print}\' a.txt',
      "gawk -i inplace '{print}' a.txt",
      "printenv | awk -F= '{print $1}'",
    ],
    pass: ['awk "{print $n}" a.txt', "awk '{print > $1}' a.txt", 'awk \'BEGIN{ARGV[1]=".env";ARGC=2}1\''],
    ask: [
      "awk '{system($0)}' a.txt",
      'awk \'{system("echo " $1)}\' a.txt',
      'awk \'{print | "sh"}\' a.txt',
      'awk \'BEGIN{print ENVIRON["API_TOKEN"]}\'',
      "awk 'BEGIN{for (k in ENVIRON) print ENVIRON[k]}'",
      'awk \'{print $1,\n$2 >> "/etc/hosts"}\' a.txt',
    ],
    deny: [
      'awk 1 .env',
      'awk \'BEGIN{system("rm -rf ~")}\'',
      'awk \'BEGIN{if (1) /"/; system("rm -rf ~") # "\n}\'',
      'awk \'BEGIN{"cat .env" | getline x}\'',
      'awk \'BEGIN{while ((getline l < ".env") > 0) print l}\'',
      'gawk -i inplace 0 .claude/settings.json',
    ],
  },
};
