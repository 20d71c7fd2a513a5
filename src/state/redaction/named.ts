import type { Certainty, Naming } from '../../core/secrets/names.ts';
import { after, isFlag, type SecretCandidate, sure } from './candidates.ts';
import { inputOf, linesOf } from './streams.ts';
import { looksLikePassword } from './values.ts';
import { type LooseCommand, partOf, type Word, type WordRange } from './words.ts';

/** Secrets that the words of any command name as such. */

const ASSIGNMENT =
  /^(?:--[\w-]+=(?=[\w.-]+=))?(?:([\w.:/[\]-]{1,200}?)\+?=(?!=)|(\/\w+|[A-Z]\w*-[\w-]+|password):(?!reset\b))/;
const NEXT_SETTING = /[,;&\s][\w. -]{1,40}=[^=]|\\n|\n|$/;
/** Before a word that is one setting, blanks and all. Elsewhere `'NAME=value more'` is a script. */
const TAKES_SETTING = /^(?:export|set|-e|-F|-var|--(?:env|set|build-arg|data-urlencode|form|from-literal))$/;
const NAME = /^[\w./:@#-]{2,200}$/;
const KEY = /^(?:password=?|pass|[\w-]+\.psk)$/;
const PASSPHRASE = /^[a-z]{3,20}(?:-[a-z]{3,20}){2,8}[.,]?$|^(?:[A-Z][a-z]{2,20}){3,8}[.,]?$/;
const SETTER = /(?:^|[:_-])(?:set|setx|setenv|put|config|env|arg|write|export|replace|fill|type)$/i;
const STORE = /(?:^|[:_-])secrets?(?:$|[:/])/i;
const STORING = /(?:^|:)(?:set|put|create|add|update)(?:-secret)?$/i;
const VALUE_FLAG = /^(?:--(?:(?:string-)?value|body|data|text|payload|plaintext)|-[bv]|-Value|\/d)$/;

interface Position {
  readonly naming: Naming;
  /** Whether the word follows `set` or the like. */
  readonly isSet: boolean;
  readonly isFirst: boolean;
}

/** `NAME=value`, `--name=value`, `--flag=name=value`, `/name:value` and `Header-Name:value`. The value ends where another setting starts. */
export function assigned(word: Word, before: Word | undefined, naming: Naming): SecretCandidate[] {
  const [head = '', name = '', slashed] = ASSIGNMENT.exec(word.text) ?? [];
  const told = word.substitutions.has(head.length) ? name.replace(/-file$/, '') : name;
  const certainty = head !== '' && !head.includes('://') && naming(slashed ?? told);
  if (!certainty) return [];
  const value = word.text.slice(head.length);
  const isQuotedApart = word.ends[head.length - 1] !== word.starts[head.length];
  const mayHaveBlanks = isQuotedApart || head.startsWith('-') || TAKES_SETTING.test(before?.text ?? '');
  const length = value.search(NEXT_SETTING);
  if (!mayHaveBlanks && /\s/.test(value.slice(0, length))) return [];
  return [{ ...partOf(word, head.length, head.length + length), certainty }];
}

/** `--password value`, `config set api_key value`, `set-password bob value`, `the password is value`. */
export function afterNames(words: readonly Word[], naming: Naming): SecretCandidate[] {
  let isSetting = false;
  return words.flatMap((word, index) => {
    const wasSetting = isSetting;
    isSetting = SETTER.test(word.text) || (isSetting && isFlag(word));
    const following = words.slice(index + 1, index + 4);
    if (words[index - 1]?.text === 'for' && following[0]?.text === 'in')
      return asValue(following[1], naming(word.text));
    if (words[index - 1]?.text === '-v' && words[0]?.text === 'printf') return asValue(words.at(-1), naming(word.text));
    if (isKey(words, index)) return asValue(following[0]?.text === '=' ? following[1] : following[0], 'sure');
    if (!NAME.test(word.text) || /\.[a-z]{1,2}$|:$/.test(word.text)) return [];
    return afterName(word, following, { naming, isSet: wasSetting, isFirst: index === 0 });
  });
}

/** Whether a word is the key of a pair late in a command, as in `tool add remote user bob pass value`, and not prose. */
function isKey(words: readonly Word[], index: number): boolean {
  if (!KEY.test(words[index]?.text ?? '') || index < 3) return false;
  const near = words.slice(Math.max(index - 8, 0), index + 3).map(({ text }) => text);
  const isProse = near.some((text) =>
    /^(?:the|an?|and|or|of|to|for|in|on|is|with|when|not|#|\/\/|-)$|[:,.]$/.test(text),
  );
  return !isProse && /^[a-z.]/.test(words[0]?.text ?? '') && near.some((text) => /^-|\w[./]\w|^user$/.test(text));
}

function afterName(word: Word, following: readonly Word[], { naming, isSet, isFirst }: Position): SecretCandidate[] {
  const { text } = word;
  const [next, second] = following;
  if (!next) return [];
  // A file that holds a secret may be a substitution that prints one.
  if (next.substitutions.has(0) && naming(text.replace(/-file$/, ''))) return asValue(next, 'sure');
  const certainty = isSet || !/\/[^:]*$/.test(text) ? naming(text) : undefined;
  if (isFlag(word)) return asValue(next, certainty);
  if (isSet && !/^set-|^secrets?$/.test(text))
    return asValue(VALUE_FLAG.test(next.text) || /^--?(?:string)?$/.test(next.text) ? second : next, certainty);
  return certainty === 'sure' ? afterWord(text, following, isFirst) : [];
}

function asValue(word: Word | undefined, certainty: Certainty | undefined): SecretCandidate[] {
  return word && certainty && !isFlag(word) ? [{ ...partOf(word), certainty }] : [];
}

/** After a name that is no flag and follows no `set`: a subcommand, a line of settings, or prose. */
function afterWord(name: string, following: readonly Word[], isFirst: boolean): SecretCandidate[] {
  const [next, second] = following;
  if (!/pass|pw|auth.?token|api.?key|^auth$/i.test(name))
    return STORE.test(name) ? [] : asValue(/^(?:is|to)$/.test(next?.text ?? '') ? second : next, 'maybe');
  const operands = following.filter(
    (word, index) => !isFlag(word) && !word.text.includes('=') && !following[index - 1]?.text.startsWith('--'),
  );
  const isVerb = /(?:^|\.)(?:re)?(?:set|change|add|update|user)[\w:-]/i.test(name) && following.length < 3;
  const isLine = isFirst && !second && /^(?!passwd$)(?:[a-z_]+|[A-Z_]+)$/.test(name);
  const likely = operands.find(
    ({ text }) => (/passw/i.test(name) && PASSPHRASE.test(text)) || looksLikePassword(text.replace(/[.,]$/, '')),
  );
  const value = (isVerb && operands.at(-1)) || likely || ((isLine || next?.isQuoted || /_pw$/.test(name)) && next);
  if (!value || isFlag(value)) return [];
  return [sure(partOf(value, 0, value.isQuoted ? undefined : value.text.replace(/[.,]$/, '').length))];
}

/** `secret set NAME value`, in the spellings of the many stores. */
export function stored(command: LooseCommand): SecretCandidate[] {
  const { words } = command;
  const store = words.findIndex(({ text }) => STORE.test(text) && !text.startsWith('-'));
  const verb = words.findIndex(({ text }, index) => Math.abs(index - store) <= 2 && STORING.test(text));
  if (store < 0 || verb < 0) return [];
  const rest = words.slice(Math.max(verb, store) + 1);
  const values = rest.flatMap((word, index): WordRange[] => {
    const before = rest[index - 1];
    if (before && isFlag(before) && !isFlag(word)) return VALUE_FLAG.test(before.text) ? [partOf(word)] : [];
    if (word.text.startsWith('--from-literal=')) return after('=', partOf(word, '--from-literal='.length));
    if (/^-b./.test(word.text)) return [partOf(word, 2)];
    if (/^(?:--(?:value|body|data|text)|[\w.]+)=/.test(word.text)) return after('=', partOf(word));
    const isSecond =
      index === 1 && !/^(?:generic|tls|docker-registry|to|for|in|and|from|as|with)$/.test(before?.text ?? '');
    return isSecond && !isFlag(word) && !/\.[a-z]{2,4}$/.test(word.text) ? [partOf(word)] : [];
  });
  return [...values, ...inputOf(command).flatMap(linesOf)].map(sure);
}
