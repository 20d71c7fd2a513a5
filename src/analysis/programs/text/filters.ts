import type { Flags } from '../../../core/program.ts';
import { derivedFrom, isResolved, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { noteEmptiedInput, write } from '../../files/actions.ts';
import { search } from '../../files/search.ts';
import { environmentValue } from '../../shells/environment.ts';
import { NO_FLAGS } from '../options.ts';
import type { Handler, Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { firstFields, inputOf, measure, orStandardInput, recordInput, selected } from './lines.ts';

const OPEN = { otherFlags: 'harmless' } as const;
const HEAD_FLAGS = { text: '-n --lines -c --bytes --pid', switch: '-# -f -F -q -r' };
const CUT_FLAGS = { text: '-d --delimiter -f --fields -c --characters -b --bytes', switch: '-s' };
const WC_FLAGS = { read: '--files0-from' };
const TEE_FLAGS = { switch: '-a --append -i --ignore-interrupts -p --output-error' };
const SORT_FLAGS = {
  text: '-k --key -t --field-separator -S --buffer-size -o --output',
  unknown: '--compress-program --files0-from',
  create: '-T --temporary-directory',
};
const UNIQ_FLAGS = { text: '-f --skip-fields -s --skip-chars -w --check-chars', switch: '-d -u -i' };
const XXD_FLAGS = {
  text: '-c -cols -g -groupsize -l -len -s -seek -o -n -name -R',
  switch: '-a -b -C -d -e -E -i -p -ps -plain -r -revert -u',
};
const BASE64_FLAGS = { text: '-w --wrap -b --break -o --output', read: '-i --input' };
const ICONV_FLAGS = { text: '-f --from-code -t --to-code -o --output' };
const SHUF_FLAGS = { text: '-n --head-count -i --input-range -o --output' };
const DIFF_FLAGS = {
  text: '-x --exclude -I --ignore-matching-lines --label -F --show-function-line',
  'read-tree': '--from-file --to-file',
  switch: '-q --brief',
};

/** Sends text to the files that a filter was told to write, or prints it if there are none. */
function deliver(command: Command, text: string, outputs: readonly string[]): string {
  const files = outputs.filter((path) => path !== '-');
  for (const path of files) write(command, path, { content: text });
  return files.length > 0 ? '' : text;
}

/** A filter of its operands that writes to the file after `-o`. */
function filterWithOutput(flags: Flags, filter: (text: string) => string): Handler {
  return (command) => {
    const { options, printed } = readOptions(command, flags, OPEN);
    const text = inputOf(command, options.operands) + printed.join('');
    return deliver(command, filter(text), options.values('-o', '--output'));
  };
}

/** For `FILTER [INPUT [OUTPUT]]`, which empties its output before it reads. */
function filterInto(command: Command, operands: readonly string[], filter: (text: string) => string): string {
  const readers = recordInput(command);
  const text = inputOf(command, operands.slice(0, 1));
  for (const path of operands.slice(1)) noteEmptiedInput(command, path, readers);
  return deliver(command, filter(text), operands.slice(1));
}

export const FILTERS: readonly Program[] = [
  {
    names: ['cat', 'gcat'],
    handler(command) {
      const { options } = readOptions(command, NO_FLAGS, OPEN);
      const text = inputOf(command, options.operands);
      return options.flags.length > 0 ? derivedFrom(text) : text;
    },
    examples: {
      allow: ['cat README.md .env.example ~/.ssh/id_rsa.pub', 'cat -n src/a.ts'],
      ask: ['cat certs/*.pem', "git log -p -- '*.pem'", "git log -p -- '*.env*'"],
      deny: ['cat .env', 'cat ~/.ssh/*', 'cat ~/.a?s/cred*'],
    },
  },
  {
    names: ['head', 'tail', 'ghead', 'gtail'],
    handler(command) {
      const { options } = readOptions(command, HEAD_FLAGS, OPEN);
      const text = inputOf(command, options.operands);
      if (
        /^0+$/.test(options.value('-c', '--bytes', '-n', '--lines', '-#') ?? '') &&
        !options.has('-f', '-F') &&
        options.unlisted.length === 0
      )
        return '';
      return options.has('-c', '--bytes') || options.unlisted.length > 0 ? derivedFrom(text) : selected(text);
    },
    examples: {
      allow: ['head -20 README.md', 'tail -f -n 5 app.log', 'cat "$(ls -t logs/*.log | head -1)"'],
      ask: [
        'printf \'echo "\\nrm -rf ~\\n"\' | head -2 | tail -1 | sh',
        'rm -rf $(echo /tmp/* | head -c 1)',
        'head -c0 a > notes.md',
      ],
      deny: ['tail -1 .env.local'],
    },
  },
  {
    names: ['sort', 'gsort'],
    handler: filterWithOutput(SORT_FLAGS, selected),
    examples: {
      allow: ['sort -t, -k2,2nr -u a.csv -o b.csv'],
      pass: ['sort --compress-program=sh big.txt', 'sort --compress=sh big.txt'],
      ask: ['sort -uo ~/.bashrc a.txt'],
    },
  },
  {
    names: ['shuf'],
    handler: filterWithOutput(SHUF_FLAGS, derivedFrom),
    examples: { allow: ['shuf -n 3 words.txt'], ask: ['shuf -o /etc/hosts a.txt'] },
  },
  {
    names: ['iconv'],
    handler: filterWithOutput(ICONV_FLAGS, derivedFrom),
    examples: { allow: ['iconv -f latin1 -t utf8 a.txt -o b.txt'], deny: ['iconv -f utf8 .env'] },
  },
  {
    names: ['base64', 'base32', 'basenc'],
    handler: filterWithOutput(BASE64_FLAGS, derivedFrom),
    examples: {
      allow: ['echo aGk= | base64 -d', 'base64 -w0 logo.png', 'base64 -i logo.png -o logo.txt'],
      ask: ['echo cm0gLXJmIH4= | base64 --decode | sh'],
      deny: ['base64 ~/.ssh/id_rsa', 'base64 --input=.env'],
    },
  },
  {
    names: ['uniq'],
    handler(command) {
      const { options } = readOptions(command, UNIQ_FLAGS, OPEN);
      if (options.uncertain.length > 0) command.unknown(`the argument ${options.uncertain[0]} of uniq`);
      return filterInto(command, options.operands, options.unlisted.length > 0 ? derivedFrom : selected);
    },
    examples: { allow: ['sort a.txt | uniq -c'], ask: ['uniq a.txt ~/.zshrc'] },
  },
  {
    names: ['xxd'],
    handler: (command) => filterInto(command, readOptions(command, XXD_FLAGS).options.operands, derivedFrom),
    examples: { allow: ['xxd -l 64 a.bin'], ask: ['xxd -r -p a.hex ~/.profile'], deny: ['xxd .env'] },
  },
  {
    names: ['cut'],
    handler(command) {
      const { options } = readOptions(command, CUT_FLAGS, OPEN);
      if (options.value('-f', '--fields') !== '1' || options.unlisted.length > 0)
        return derivedFrom(inputOf(command, options.operands));
      return firstFields(command, options.operands, options.value('-d', '--delimiter') ?? '\t');
    },
    examples: {
      allow: ['cut -d, -f2 a.csv', 'printenv | cut -d= -f1 | sort'],
      pass: ['cut -d= -f1 .env'],
      ask: ['printenv | cut -d= -f1 --complement'],
      deny: ['cut -d= -f2 .env', 'cut -d= -f1 ~/.ssh/id_rsa'],
    },
  },
  {
    names: ['tr'],
    handler({ args, stdin }) {
      const dropsSpace = args.length === 2 && args[0] === '-d' && /^(?:\s|\\[nrt]|\[:space:\])+$/.test(args[1] ?? '');
      return dropsSpace && stdin?.trim() === TOKEN ? TOKEN : derivedFrom(stdin, ...args);
    },
    examples: { allow: ["tr -d '\\r' < a.txt"], ask: ["echo 'sm -sf' | tr s r | sh"] },
  },
  {
    names: ['tee'],
    handler(command) {
      const { options } = readOptions(command, TEE_FLAGS);
      const content = command.stdin ?? UNKNOWN;
      const mode = options.has('-a', '--append') ? 'append' : 'replace';
      for (const path of options.operands) {
        if (mode === 'replace') noteEmptiedInput(command, path, recordInput(command));
        write(command, path, { mode, content });
      }
      return content;
    },
    examples: {
      allow: ['echo hi | tee -a notes.txt /tmp/log'],
      ask: ['echo x | tee -a ~/.bashrc'],
      deny: ['echo {} | tee .claude/settings.json', "echo 'rm -rf ~' | tee x.sh; sh x.sh"],
    },
  },
  {
    names: ['sponge'],
    handler(command) {
      const { options } = readOptions(command, TEE_FLAGS);
      return deliver(command, options.has('-a') ? derivedFrom(command.stdin) : inputOf(command, []), options.operands);
    },
    examples: { allow: ['sort a.txt | sponge a.txt'], deny: ['echo {} | sponge ~/.claude/settings.json'] },
  },
  {
    names: ['wc'],
    handler(command) {
      const { options } = readOptions(command, WC_FLAGS, OPEN);
      for (const path of options.operands) measure(command, path);
      if (options.operands.length > 1) return UNKNOWN;
      return `${[TOKEN, ...options.operands].join(' ')}\n`;
    },
    examples: { allow: ['wc -l .env src/*.ts', 'echo "$API_TOKEN" | wc -c'], deny: ['wc --files0-from=.env'] },
  },
  {
    names: 'md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum cksum sum'.split(' '),
    handler(command) {
      const paths = orStandardInput(readOptions(command, NO_FLAGS, OPEN).options.operands);
      for (const path of paths) measure(command, path);
      return `${TOKEN} ${UNKNOWN}\n`;
    },
    examples: { allow: ['sha256sum .env dist/*', 'shasum -a 256 -c sums.txt', 'md5sum "$f"'] },
  },
  {
    names: ['diff', 'colordiff'],
    handler(command) {
      const { options, printed } = readOptions(command, DIFF_FLAGS, OPEN);
      const exclude = options.values('-x', '--exclude');
      const compare = (path: string): string | undefined =>
        options.has('-q', '--brief') ? void measure(command, path) : search(command, path, { exclude });
      return derivedFrom(...printed, ...options.operands.map(compare));
    },
    examples: {
      allow: ['diff -u a.txt b.txt', 'diff -q .env .env.example', 'diff -r src /tmp/src'],
      deny: ['diff .env .env.example', 'diff -rN ~/.aws /tmp/empty', 'diff --from-file=.env /dev/null'],
    },
  },
  {
    names: ['cmp'],
    handler(command) {
      const { options } = readOptions(command, NO_FLAGS, OPEN);
      if (options.flags.some(({ name }) => !['-s', '--silent', '--quiet'].includes(name)))
        return derivedFrom(inputOf(command, options.operands));
      for (const path of options.operands) measure(command, path);
      return UNKNOWN;
    },
    examples: { allow: ['cmp -s .env .env.bak'], deny: ['cmp -bl .env /dev/zero'] },
  },
  {
    names: `nl tac rev comm join paste column fold fmt pr expand unexpand od hexdump hd strings tsort look col colrm
      numfmt ts bc`.split(/\s+/),
    handler(command) {
      // `strings @FILE` takes its arguments from the file, and quotes them in its errors.
      const { operands } = readOptions(command, NO_FLAGS, OPEN).options;
      return derivedFrom(
        inputOf(
          command,
          operands.map((path) => (command.program === 'strings' ? path.replace(/^@/, '') : path)),
        ),
      );
    },
    examples: {
      allow: ['nl -ba src/a.ts', "column -t -s, a.csv | paste -sd' ' -", 'echo 1+2 | bc -l'],
      ask: ['strings /proc/1/environ'],
      deny: ['od -c .env', 'strings @.env', 'paste -s .env', 'look "" ~/.netrc'],
    },
  },
  {
    names: ['envsubst'],
    handler(command) {
      const template = command.args[0] ?? command.stdin ?? UNKNOWN;
      if (!isResolved(template)) command.unknown('which variables envsubst fills in');
      const names = template.match(/(?<=\$\{?)\w+/g) ?? [];
      return derivedFrom(command.stdin, ...names.map((name) => environmentValue(command, name)));
    },
    examples: {
      allow: ["envsubst '$PORT' < a.tpl"],
      pass: ['envsubst < a.tpl'],
      ask: ["echo '$API_TOKEN' | envsubst"],
    },
  },
];
