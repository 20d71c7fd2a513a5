import { wordSet } from '../../core/text/words.ts';
import { after, isFlag, maybe, type SecretCandidate } from './candidates.ts';
import { programOf } from './streams.ts';
import { partOf, textOf, type Word, type WordRange } from './words.ts';

/** What a program that is in no table is likely to take as a password. */

/** Programs whose `-p` is a port, a package, a project or a prompt, and whose `-u` takes no password. */
const NO_LOGIN = wordSet(
  'ssh scp rsync cargo go tsc npx pytest psql pg_dump pg_restore tmux claude date journalctl read',
);
const CONTAINERS = /^(?:docker|podman|nerdctl)(?:-compose)?$/;
const LOGIN = /^(?:log-?in|sign-?in|auth|authenticate|unlock|(?:add|create|new)[-_]?user|user[-_]?add)$/i;
const USER_FLAG = /^(?:-[uU]|--?(?:user(?:name)?|login|email)(?:=|$))/;
const LOGIN_FLAG = /^(?:-[a-zA-Z]{0,4}[uU]$|-[uUpP]|-w$|--(?:[a-z]+-)?(?:user|basic-auth|login)(?:=|$))/;
/** Ports, ids, formats and variables with a default. */
const NO_PASSWORD = /^(?!\d{6,}$)[\d.:,/-]+(?:tcp|udp)?$|^\+?%|^\$\{\w+:/;

const ACCOUNTS =
  /pass(?!e[sd]|ing)|(?:add|create|super)user|useradd|(?<![a-z])(?:pwd?|psk|log-?in|sign-?(?:in|up)|register|enroll|users?(?!\/)|admin(?!\/)|root(?!\/)|auth(?![/0])|token|hash|connect|account|creds?|credentials?|key|unlock|(?:en|de)crypt)(?![a-z])/i;
/** Commands whose operands are the names of things, and prose. */
const ABOUT_THINGS =
  /^(?:(?:get|list|show|describe|delete|remove|rm|drop|destroy|revoke|logs|test|build|install|checkout)(?:-|$)|pytest|vitest|jest|#|\/\/|[*-]$|(?:the|an|and|of|are|was|no)$)/;
/** Before a word that is something else. */
const NAMES_OTHER = /^--(?!value|plain|data|new|old)|^-[hHuUdDnfoi]$|^(?:user|host|name)$/i;
const IDENTIFIER = /^[\da-f-]{7,}$|[,:;)}\]*`/]$|^@|^0x|=./;
/** Shapes that few words but passwords have: a sign among letters and digits, or one or two capitalized words with a number. */
const TYPICAL =
  /^(?=.*\d)(?=.*[a-z]{2})(?!Test)(?:[A-Za-z][\w@#$%&-]{5,40}![\w!@#]{0,40}|[A-Z]\w{0,40}[@#$&]\w{1,40}!?|(?=.{8,32}$)[A-Z][a-z\d]{2,20}(?:[-_]?[A-Z][a-z\d]{1,20}){0,2}(?:[-_][a-z\d]{1,20}){0,3})$/;
const NEAR = 8;
const LONGEST = 100;

/** `-u name:value`, and `-p value` beside a user or after `login`. */
export function loginFlags(words: readonly Word[]): SecretCandidate[] {
  const texts = words.map(({ text }) => text);
  const logsIn = texts.some((text) => LOGIN.test(text));
  const [program = ''] = words.filter(({ text }) => !/=|^sudo$/.test(text)).map(programOf);
  if (!logsIn && NO_LOGIN.has(program) && !texts.includes('curl')) return [];
  const isContainer = CONTAINERS.test(program) && !texts.includes('curl');
  // For MySQL's programs, the word after a bare `-p` is a database.
  const isUsual = !isContainer && !texts.some((text) => /^(?:mysql|mariadb)/.test(text));
  const hasUser = logsIn || (isUsual && texts.some((text) => USER_FLAG.test(text)));
  const rated = (part: WordRange, isSure: boolean): SecretCandidate => ({
    ...part,
    certainty: isSure ? 'sure' : 'maybe',
  });
  return words.flatMap((word, index) => {
    const flag = LOGIN_FLAG.exec(word.text)?.[0];
    const value = flag && flagValue(flag, word, words[index + 1]);
    if (!value || NO_PASSWORD.test(textOf(value))) return [];
    if (/^-[pPw]$/.test(flag)) return [rated(value, hasUser && flag !== '-w' && (logsIn || flag === word.text))];
    return after(/[:;,%]/.exec(textOf(value))?.[0] ?? ':', value).map((part) =>
      rated(part, !isContainer && textOf(value).includes(':')),
    );
  });
}

function flagValue(flag: string, word: Word, next: Word | undefined): WordRange | undefined {
  if (flag !== word.text) return partOf(word, flag.length);
  return next && !isFlag(next) ? partOf(next) : undefined;
}

/** A word that looks like a password, in a command that speaks of passwords or accounts. A typical one, in any. */
export function inContext(words: readonly Word[]): SecretCandidate[] {
  if (words.some(({ text }) => ABOUT_THINGS.test(text))) return [];
  const context = words.findIndex(
    ({ text }) => text.length < LONGEST && ACCOUNTS.test(text) && !/[\s=]|:\/\//.test(text),
  );
  const isProse = /^[A-Z][a-z]+$/.test(words[0]?.text ?? '');
  return words.flatMap((word, index) => {
    if (word.text.length > LONGEST || IDENTIFIER.test(word.text) || isProse) return [];
    const [, user, password = ''] = /^([a-z][\w.@-]*[:;,])([^:;,]+)/.exec(word.text) ?? [];
    if (user && TYPICAL.test(password)) return [maybe(partOf(word, user.length, user.length + password.length))];
    if (index === 0 || NAMES_OTHER.test(words[index - 1]?.text ?? '')) return [];
    const isNear = context >= 0 && index > context && index <= context + NEAR;
    return isNear || TYPICAL.test(word.text) ? [maybe(partOf(word))] : [];
  });
}
