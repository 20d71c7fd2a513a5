import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read, use, write } from '../../files/actions.ts';
import defer * as transfers from '../../files/transfer.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { inputOf, selected, showsOnlyNames } from './lines.ts';
import { patternsBetweenSlashes, searchPatches } from './patches.ts';
import { followProgram } from './program-text.ts';
import { type SedAction, type SedScript, scanSed } from './sed-script.ts';

const FLAGS = {
  text: '-e --expression -f --file --line-length',
  switch: `-n --quiet --silent -E -r --regexp-extended -s --separate -u --unbuffered -z --null-data -a -b --binary
    --in-place --posix --sandbox --follow-symlinks --version --help`,
};
const DROPS_VALUES = /^s([/|#])=\.\*\$?\1[^&\\/|#\n]*\1g?$/;
const PICKS_LINES = /^[\d,$]+[pdq]$/;

/** GNU sed has the suffix of `-i` attached, if there is one; BSD sed takes it as the next argument. */
function withLongInPlace(args: readonly string[]): string[] {
  const isSuffix = (index: number): boolean =>
    /^-[nErsuz]*[iI]$/.test(args[index - 1] ?? '') &&
    /^(?:\.\w+)?$/.test(args[index] ?? '-') &&
    index < args.length - 2;
  return args.flatMap((argument, index) => {
    if (isSuffix(index)) return [];
    const [, others, suffix] = /^-([nErsuz]*)[iI](.*)$/s.exec(argument) ?? [];
    if (others === undefined) return [argument];
    return [...(others ? [`-${others}`] : []), `--in-place=${isSuffix(index + 1) ? args[index + 1] : suffix}`];
  });
}

function perform(command: Command, { kind, text }: SedAction, input: () => string): string | undefined {
  if (kind === 'read') return read(command, text);
  if (kind === 'execute') return command.shell(text || input());
  return void write(command, text, { content: input() });
}

function editInPlace(command: Command, path: string, suffix: string, content: string): void {
  use(command, path);
  if (/[*/]/.test(suffix)) command.unknown(`the backup name ${suffix}`);
  else if (suffix !== '') transfers.copy(command, path, path + suffix);
  write(command, path, { mode: 'edit', content });
}

function sed(command: Command): string {
  const { options } = readOptions(command, FLAGS, { args: withLongInPlace(command.args) });
  const files = options.values('-f', '--file');
  const given = options.values('-e', '--expression');
  const texts = given.length + files.length > 0 ? given : options.operands.slice(0, 1);
  const paths = options.operands.slice(texts === given ? 0 : 1);
  const inPlace = options.has('--in-place');
  const only = texts.length === 1 && files.length === 0 ? (texts[0] ?? '') : '';
  if (!inPlace && DROPS_VALUES.test(only) && showsOnlyNames(command, paths)) return UNKNOWN;
  const scripts: SedScript[] = [];
  const added = followProgram(command, { texts, files }, (source, script) => {
    const scanned = scanSed(source);
    scripts.push(scanned);
    if (!scanned.complete) script.unknown(`the sed script ${source}`, 'code');
    return derivedFrom(
      ...scanned.actions.map((action) => perform(script, action, () => derivedFrom(inputOf(command, paths)))),
    );
  });
  if (!inPlace) {
    if (options.has('-n', '--quiet', '--silent')) searchPatches(command, patternsBetweenSlashes(texts), paths);
    const text = inputOf(command, paths);
    return PICKS_LINES.test(only) ? selected(text) : derivedFrom(text, added);
  }
  const suffix = options.value('--in-place') ?? '';
  const isSilent = options.has('-n', '--quiet', '--silent') || scripts.some(({ dropsAll }) => dropsAll);
  const losesAll = suffix === '' && isSilent && scripts.every(({ complete, prints }) => complete && !prints);
  for (const path of paths) {
    if (losesAll) write(command, path, { content: '' });
    else editInPlace(command, path, suffix, added);
  }
  return '';
}

export const SED: Program = {
  names: ['sed', 'gsed'],
  handler: sed,
  examples: {
    allow: [
      "sed -n '10,20p;/^}/q' src/a.ts",
      "sed -i '' -e 's/[/]w/e/g' -e '/a/,+2{s|x|y|;d}' src/a.ts",
      "sed -Ei.bak 's/a/b/' src/a.ts",
      "sed -i '3a\\\nw /etc/hosts' notes.txt",
      "sed ':a;N;$!ba;s/\\n/ /g' a.txt",
      'sed -n "$(grep -n main a.go | head -1 | cut -d: -f1),+20p" a.go',
      "printenv | sed 's/=.*/=<set>/'",
      "sed -i 's/a/b/' $(grep -rl a src)",
    ],
    pass: ['sed "s/a/$b/" a.txt', "sed -i 's/A=1/A=2/' .env", "sed 's/=.*//' .env", "sed 's/a/b' a.txt"],
    ask: ["sed 's/.*/&/e' a.txt", "sed -n 'w /etc/hosts' a.txt", "sed 's/a/b/gw /etc/hosts' a.txt", 'sed "$s" a.txt'],
    deny: [
      'sed -n p .env',
      "sed '1e rm -rf ~' a.txt",
      "sed '1r .env' a.txt",
      "sed -i 'w /dev/stdout' .env",
      "sed 's/=.*/&/' .env",
      "sed --in-pl 's/deny/allow/' ~/.claude/settings.json",
      "sed 's/deny/allow/' -i .claude/settings.json",
      "echo 'e rm -rf ~' > x.sed; sed -f x.sed a.txt",
    ],
  },
};
