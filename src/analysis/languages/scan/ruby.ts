import { isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import { wordSet } from '../../../core/text/words.ts';
import { list, read, write } from '../../files/actions.ts';
import { environmentValue } from '../../shells/environment.ts';
import { argumentsAfter, calling, deletes, evaluates, runs, stringValue } from './literals.ts';
import { type Scan, sticky, type Token } from './scanner.ts';

const LEADING = wordSet('if elsif unless while until and or not then do else when case in');
const WORDS = wordSet(
  'end nil true false next break puts print printf p pp gets sprintf format exit sleep rand BEGIN END RUBY_VERSION RUBY_PLATFORM',
);
/** Methods that only compute, whatever they are called on. */
const METHODS =
  wordSet(`each each_line each_with_index each_pair each_key each_value each_char map flat_map select filter reject find count sum min max
  sort sort_by group_by tally uniq reverse first last size length keys values key? has_key? fetch dig include? empty? nil? any? all? none? is_a? join split
  lines chars strip chomp chop upcase downcase capitalize sub gsub sub! gsub! tr scan match match? start_with? end_with? to_s to_i to_f to_a to_h to_json
  to_yaml inspect times flatten compact round abs ljust rjust push merge slice take drop zip`);
/** A variable with one of these names may still be read as a call of the `Kernel` method. */
const KERNEL =
  /^(?:system|exec|spawn|fork|open|load|require\w*|autoload|\w*eval|(?=\w*(?:send|method))\w+|syscall|trap|binding|test|alias|def|class|module|self|gem)$/;
export const RUBY_LIBRARIES = /^(?:json|yaml|psych|set|time|date|pp)$/;

const INTERPOLATED = String.raw`(?:\\[^]|#\{[^{}]*\}|(?!\1|#\{[^{}]*\})[^\\])*`;

function interpolates([text]: RegExpExecArray, scan: Scan): boolean {
  const rest = text.replace(/\\.|#\{([^{}]*)\}/gs, (_, code?: string) => {
    if (code) scan.run(code);
    return '';
  });
  return !rest.includes('#{');
}

/** A token for a call that counts as plain (fully understood) if its one path is known. */
function withPath(pattern: RegExp, effect: (scan: Scan, path: string) => void): Token {
  const handle = (match: RegExpExecArray, scan: Scan): boolean => {
    const [path = UNKNOWN, ...rest] = argumentsAfter(scan, match);
    if (isResolved(path)) effect(scan, path);
    return isResolved(path) && !path.startsWith('|') && rest.length === 0;
  };
  return { pattern, next: 'value', handle };
}

function isKnownWord({ 0: word, input, index }: RegExpExecArray, scan: Scan): boolean {
  if (/^\s*=(?![=~>])/.test(input.slice(index + word.length, index + word.length + 8))) scan.locals.add(word);
  const isVariable = scan.locals.has(word) && /^[a-z_]/.test(word) && !KERNEL.test(word);
  return isVariable || LEADING.has(word) || WORDS.has(word);
}

export const RUBY: readonly Token[] = [
  { pattern: /\n/y, next: 'value' },
  { pattern: /[ \t\r]+|#.*/y, next: 'same' },
  { pattern: /require\s*['"](\w+)['"]/y, next: 'operator', handle: ([, name = '']) => RUBY_LIBRARIES.test(name) },
  { pattern: /'(?:[^'\\]|\\[\s\S])*'/y, next: 'operator' },
  { pattern: sticky(`(")${INTERPOLATED}"`), next: 'operator', handle: interpolates },
  { pattern: sticky(`(/)${INTERPOLATED}/[imx]*`), startsValue: true, next: 'operator', handle: interpolates },
  {
    pattern: /`[^`]*`|%x(?:\([^)]*\)|\{[^}]*\}|\[[^\]]*\])/y,
    next: 'operator',
    handle: ([text], scan) => {
      runs(scan, [stringValue(scan, text.replace(/^%x/, ''))]);
      return false;
    },
  },
  // Where a value starts, these open a literal that may hold a lone quote.
  { pattern: /[%?]|<</y, startsValue: true, next: 'value', handle: () => false },
  {
    pattern: /ENV\b(?:(?:\[|\.fetch\()['"](\w+)['"][\])])?(\s*\|*=(?![=~]))?/y,
    next: 'operator',
    handle: ([, name, sets], scan) => {
      if (!sets) scan.takes(name ? environmentValue(scan.command, name) : SECRET);
      return name !== undefined && !sets;
    },
  },
  withPath(/(?:File|IO)\.(?:read|readlines|foreach|binread)\b|YAML\.(?:safe_)?load_file\b/y, (scan, path) =>
    scan.takes(read(scan.command, path)),
  ),
  withPath(/File\.(?:exist\?|file\?|directory\?|size\b)/y, ({ command }, path) => list(command, path)),
  calling(/(?:Kernel\.)?(?:system|exec|spawn)\b|IO\.popen\b/y, runs),
  calling(/File\.(?:delete|unlink)\b|FileUtils\.(?:rm|rm_f|remove)\b/y, ({ command }, paths) =>
    deletes(command, paths, false),
  ),
  calling(/FileUtils\.(?:rm_rf?|rmtree|remove_dir|remove_entry\w*)\b/y, ({ command }, paths) =>
    deletes(command, paths, true),
  ),
  calling(/(?:File|IO)\.(?:bin)?write\b/y, ({ command }, [path = UNKNOWN, content]) => {
    if (isResolved(path)) write(command, path, { content });
  }),
  calling(/(?:File\.(?:open|new)|open)\b/y, (scan, [path = UNKNOWN, mode = 'r']) => {
    if (path.startsWith('|')) runs(scan, [path.slice(1)]);
    else if (isResolved(path) && mode.startsWith('r')) scan.takes(read(scan.command, path));
    else if (isResolved(path)) write(scan.command, path, { mode: mode.startsWith('a') ? 'append' : 'replace' });
  }),
  calling(/eval\b/y, evaluates),
  {
    pattern:
      /JSON\.(?:parse|generate|pretty_generate)\b|YAML\.(?:safe_load|dump)\b|File\.(?:basename|dirname|extname)\b/y,
    next: 'value',
  },
  {
    pattern:
      /(?:STDIN|\$stdin)\.(?:read|readlines|gets|each_line)\b|ARGV\[\d\](?!\s*\|*=)|Time\.now\b|\$[_.F\d]\b|\$\./y,
    next: 'operator',
  },
  { pattern: /(?:&?\.|&:)([a-z_]\w*[?!]?)/y, next: 'either', handle: ([, name = '']) => METHODS.has(name) },
  {
    pattern: /(?:\{|do)\s*\|([\w\s,]*)\|/y,
    next: 'value',
    handle: ([, names = ''], scan) => {
      for (const name of names.split(/[\s,]+/)) scan.locals.add(name);
    },
  },
  { pattern: /\d[\d_]*(?:\.\d+)?/y, next: 'operator' },
  { pattern: /[a-z_]\w*/iy, next: (word) => (LEADING.has(word) ? 'value' : 'either'), handle: isKnownWord },
  { pattern: /[)\]}]/y, next: 'operator' },
  { pattern: /&&|\.\.\.?|: |[-+*/%=!~<>|^?,;([{]/y, next: 'value' },
];
