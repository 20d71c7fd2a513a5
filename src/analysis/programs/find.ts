import { posix } from 'node:path';
import type { Target } from '../../core/effect.ts';
import { isPattern, matchesText } from '../../core/paths/glob.ts';
import { derivedFrom, isResolved, mayBeFlag, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { changing, list, remove, write } from '../files/actions.ts';
import { storesBelow } from '../files/loss.ts';
import { noteFd, noteFind } from '../files/store-listings.ts';
import type { Program } from './program.ts';
import { readOptions } from './values.ts';
import { asLines } from './words.ts';

// What a search finds is described by patterns: `src/**/*.ts` where a name narrows it, and `src/**` for anything at
// all. Other tests can only narrow it further, so they are ignored, but for a leading `-maxdepth 1`.

/** Globs of which a found file's name matches one; `undefined` for any name. */
type Names = readonly string[] | undefined;

/** What the tests so far say of a found file. */
interface Match {
  readonly names: Names;
  /** Why deleting it loses nothing, if it does not: `-delete` spares a folder that holds anything. */
  readonly holdsNothing?: 'folder' | 'empty';
}

const BARE = new Set(
  `-prune -quit -true -false -empty -readable -writable -executable -nouser -nogroup -depth -d -xdev -mount -daystart -noleaf
  -nowarn -warn -ignore_readdir_race -a -and --help --version`.split(/\s+/),
);
const VALUED =
  /^-(?:i?(?:path|wholename|regex|lname)|x?type|fstype|regextype|size|perm|user|group|[ug]id|links|inum|samefile|used|flags|m(?:in|ax)depth|[acmB](?:time|min)|[acB]?newer[aBcmt]{0,2})$/;
const MAX_GROUPS = 32;

/** Where a search starts, and whether it keeps to what lies directly in those folders. */
interface SearchArea {
  readonly starts: readonly string[];
  readonly isShallow?: boolean;
}

/** A pattern that finds the same names in one folder as it does for a shell, whose wildcards skip a leading dot. */
const SHELL_PATTERN = /^[\w.-]+[*?][\w.*?-]*$/;

function found({ analysis }: Command, { starts, isShallow }: SearchArea, names: Names): string[] {
  analysis.budget.items(starts.length * (names?.length ?? 1));
  return starts.flatMap((start) => {
    const folder = start.replace(/(?<!\/)\/+$/, '');
    const itself = /(?:^|\/)\.{0,2}$/.test(start) ? [] : [start];
    if (!names || names.some((name) => /^[*?]+$/.test(name))) return [...itself, `${folder}/**`];
    // Unlike a shell's, these wildcards match a leading dot.
    const hidden = ['.env', '.env.local'].filter((secret) =>
      names.some((name) => !name.startsWith('.') && matchesText(name, secret)),
    );
    const isNamed = names.some((name) => matchesText(name, posix.basename(start)));
    const below = (name: string): string => `${folder}/${isShallow && SHELL_PATTERN.test(name) ? '' : '**/'}${name}`;
    return [...(isNamed ? itself : []), ...[...names, ...hidden].map(below)];
  });
}

/** Whether all that is empty below a folder can go. A repository whose refs are all packed needs its empty `refs`. */
function canTidy(command: Command, start: string): boolean {
  const { fileSystem } = command;
  const { real, zone } = fileSystem.target(command.absolute(start));
  if (!fileSystem.inspectable || isPattern(real) || (zone !== 'workspace' && zone !== 'temp')) return false;
  const hasRef = (store: string): boolean =>
    fileSystem.files.walk(`${store}/refs`)?.some(({ kind }) => kind === 'file') ?? true;
  const stores = storesBelow([real], fileSystem).filter((path) => path.endsWith('/.git'));
  return (
    !/\/\.git(?:\/|$)/.test(real) && stores.every((store) => !fileSystem.files.isDirectory(store) || hasRef(store))
  );
}

/** A folder's role lies in the files that it holds, but an empty file may have one. */
function removeEmpty(command: Command, path: string, what: Match['holdsNothing']): void {
  const { machine } = command.fileSystem.files;
  const [whole, ...guarded] = changing(command, path, { tree: true, link: true }, 'delete');
  const isEmptyFile = ({ real }: Target): boolean => {
    const entry = machine.entry(real);
    return entry?.kind === 'file' && entry.size === 0;
  };
  const keepsRoles = (target: Target): boolean =>
    target.zone === 'unresolved' || (what === 'empty' && isEmptyFile(target));
  for (const target of whole ? [whole, ...guarded.filter(keepsRoles)] : [])
    command.emit({ kind: 'delete', target: keepsRoles(target) ? target : { ...target, roles: [] }, loss: 'nothing' });
}

function inAnyCase(glob: string): string[] {
  return glob.includes('[')
    ? ['*']
    : [glob, glob.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)];
}

/** Reads an expression once, reporting each action with the names that can reach it. */
class Expression {
  printed: string | undefined;
  /** A program may have filled what a test found empty. */
  private hasExecuted = false;
  private readonly command: Command;
  private readonly area: SearchArea;
  private readonly pending: string[];

  constructor(command: Command, area: SearchArea, words: readonly string[]) {
    this.command = command;
    this.area = area;
    this.pending = words.toReversed();
  }

  /** The files for which the rest of the current group can be true. */
  group(outer: Match, depth = 0): Match {
    const alternatives: Match[] = [];
    let match = outer;
    let negated = false;
    for (
      let word = this.pending.pop();
      word !== undefined && (word !== ')' || depth === 0);
      word = this.pending.pop()
    ) {
      if (['-o', '-or', ','].includes(word)) {
        alternatives.push(match);
        match = outer;
      } else if (word !== '!' && word !== '-not') {
        const narrowed = word === '(' && depth < MAX_GROUPS ? this.group(match, depth + 1) : this.primary(word, match);
        if (!negated) match = narrowed;
      }
      negated = word === '!' || word === '-not';
    }
    const all = [...alternatives, match];
    return {
      names: all.some(({ names }) => !names) ? undefined : all.flatMap(({ names }) => names ?? []),
      holdsNothing: all.every(({ holdsNothing }) => holdsNothing === match.holdsNothing)
        ? match.holdsNothing
        : undefined,
    };
  }

  private primary(word: string, match: Match): Match {
    const { names, holdsNothing } = match;
    if (word === '-name' || word === '-iname') {
      const glob = this.value();
      const isPlain = isResolved(glob) && !glob.includes('\\');
      return isPlain ? { ...match, names: word === '-name' ? [glob] : inAnyCase(glob) } : match;
    }
    const test = VALUED.test(word) ? `${word} ${this.value()}` : word;
    if (test === '-type d') return { names, holdsNothing: 'folder' };
    if (/^-(?:empty|size 0c?)$/.test(test)) return { names, holdsNothing: holdsNothing ?? 'empty' };
    if (word === '-print' || word === '-print0') this.print(asLines(found(this.command, this.area, names)));
    else if (test === word && !BARE.has(word)) this.act(word, match);
    return match;
  }

  private act(word: string, { names, holdsNothing }: Match): void {
    const paths = found(this.command, this.area, names);
    if (word === '-delete') {
      const isHarmless =
        holdsNothing && !this.hasExecuted && this.area.starts.every((start) => canTidy(this.command, start));
      for (const path of paths)
        if (isHarmless) removeEmpty(this.command, path, holdsNothing);
        else remove(this.command, path, { tree: true });
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      this.execute(paths, word.endsWith('dir'));
    } else if (/^-f?(?:print[f0]?|ls)$/.test(word)) {
      if (word.startsWith('-f')) write(this.command, this.value());
      this.print(derivedFrom(word.endsWith('printf') ? this.value() : ''));
    } else {
      this.command.unknown(`the argument ${word} of find`);
    }
  }

  private execute(paths: readonly string[], inTheirFolder: boolean): void {
    this.hasExecuted = true;
    const argv: string[] = [];
    for (
      let word = this.pending.pop();
      word !== undefined && word !== ';' && !(word === '+' && argv.at(-1) === '{}');
      word = this.pending.pop()
    ) {
      argv.push(word);
    }
    for (const path of paths) {
      const runner = inTheirFolder ? this.command.in(path.endsWith('**') ? path : posix.dirname(path)) : this.command;
      const named = inTheirFolder ? this.command.absolute(path) : path;
      this.print(runner.run(argv.map((word) => word.replaceAll('{}', () => named))));
    }
  }

  private value(): string {
    const value = this.pending.pop() ?? '';
    if (mayBeFlag(`-${value}`)) this.command.unknown(`the argument ${value} of find`);
    return value;
  }

  private print(text: string): void {
    this.printed = (this.printed ?? '') + text;
  }
}

function find(command: Command): string {
  const { args } = command;
  const first = Math.max(
    0,
    args.findIndex((word) => !/^-(?:[HLPEXsx]+|O\d|-)$/.test(word)),
  );
  const end = args.findIndex((word, index) => index >= first && /^(?:-.|[(!]$)/.test(word));
  const named = args.slice(first, end < 0 ? undefined : end);
  const words = end < 0 ? [] : args.slice(end);
  const starts = named.length > 0 ? named : ['.'];
  if (starts.some(mayBeFlag)) command.unknown('where find starts');
  if (args.slice(0, first).join('').includes('L') && words.some((word) => /^-(?:delete|exec|ok)/.test(word)))
    command.unknown('where the links that find follows lead');
  for (const start of starts) list(command, start);
  const isShallow = words[0] === '-maxdepth' && words[1] === '1' && !words.includes('-maxdepth', 1);
  const area = { starts, isShallow };
  noteFind(command, starts, words);
  const expression = new Expression(command, area, words);
  const { names } = expression.group({ names: undefined });
  return expression.printed ?? asLines(found(command, area, names));
}

const FD_FLAGS = {
  switch: `-H --hidden -I --no-ignore --no-ignore-vcs -u --unrestricted -s --case-sensitive -i --ignore-case -g --glob --regex -F --fixed-strings
    -a --absolute-path -l --list-details -L --follow -p --full-path -0 --print0 -1 -q --quiet --prune --strip-cwd-prefix --show-errors
    --one-file-system -h --help -V --version`,
  text: `-d --max-depth --min-depth --exact-depth -E --exclude -t --type -e --extension -S --size --changed-within --changed-before
    -o --owner -c --color -j --threads --max-results --and --ignore-file --search-path`,
  folder: '--base-directory',
};

function fd(caller: Command): string {
  const split = caller.args.findIndex((word) => /^(?:-[HIusigFalLp]*[xX]|--exec(?:-batch)?)$/.test(word));
  const args =
    split < 0
      ? caller.args
      : [...caller.args.slice(0, split), ...(caller.args[split]?.match(/^-[HIusigFalLp]+(?=[xX])/) ?? [])];
  const { options, command } = readOptions(caller, FD_FLAGS, { args });
  const named = [...options.operands.slice(1), ...options.values('--search-path')];
  const starts = named.length > 0 ? named : ['.'];
  for (const start of starts) list(command, start);
  const extensions = options.values('-e', '--extension').flatMap((extension) => inAnyCase(`*.${extension}`));
  const seesHidden = options.has('-H', '--hidden', '-u', '--unrestricted');
  if (seesHidden && extensions.length === 0)
    noteFd(command, starts, options.operands[0], options.values('-E', '--exclude'));
  const paths =
    extensions.length > 0 || seesHidden
      ? found(command, { starts }, extensions.length > 0 ? extensions : undefined)
      : starts.map((start) => `${start}/**/*`);
  if (split < 0) return asLines(paths);
  const rest = caller.args.slice(split + 1);
  if (rest.includes(';')) command.unknown('what follows the command given to fd');
  const argv = rest.some((word) => /\{[./]*\}/.test(word)) ? rest : [...rest, '{}'];
  return paths
    .map((path) => command.run(argv.map((word) => word.replaceAll('{}', () => path).replace(/\{[./]+\}/g, UNKNOWN))))
    .join('');
}

export const FINDERS: readonly Program[] = [
  {
    names: ['find', 'gfind'],
    handler: find,
    examples: {
      allow: [
        "find . -name '*.ts' -not -path '*/node_modules/*' -mtime -2",
        "find src \\( -name '*.ts' -o -name '*.js' \\) -exec cat {} +",
        "find . -name '*.pyc' -delete",
        'find . -type d -name __pycache__ -prune -exec rm -rf {} +',
        "find ~/.ssh -name 'id_*'",
        'find src -name \'*.md\' | while read -r f; do cat "$f"; done',
        'find . -name -delete',
      ],
      pass: ['find . -frobnicate', 'find $WHERE'],
      ask: [
        'find . -empty -delete',
        "find . -delete -name '*.pyc'",
        "find . ! -name '*.pyc' -delete",
        "find . -name '*.pyc' -o -delete",
        'find . -type f -exec cat {} +',
      ],
      deny: [
        'find ~ -type f -delete',
        "find / -exec rm -rf '{}' +",
        "find . -name '*env' | xargs cat",
        'find ~ -name id_rsa -exec cat {} \\;',
        'find .env -exec cat {} +',
        'find . -fprint ~/.claude/settings.json',
      ],
    },
  },
  {
    names: ['fd', 'fdfind'],
    handler: fd,
    examples: {
      allow: ['fd -e ts parse src', 'fd -e md -x cat'],
      ask: ['fd -H -t f -X rm'],
      deny: ['fd . / -x rm -rf {}', 'fd . ~/.ssh -x cat'],
    },
  },
];
