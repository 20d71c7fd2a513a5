import type { Naming } from '../../core/secrets/names.ts';
import { wordSet } from '../../core/text/words.ts';
import { maybe, type SecretCandidate } from './candidates.ts';
import { fed, formatted, written } from './input.ts';
import { listed } from './listed.ts';
import { inContext, loginFlags } from './logins.ts';
import { afterNames, assigned, stored } from './named.ts';
import type { LooseCommand, Word } from './words.ts';

/** Programs whose words are files, patterns, revisions or text, whatever they look like. */
const PLAIN =
  wordSet(`rm rmdir tee dd mv cp ln mkdir touch chmod chown shred truncate kill pkill killall cd ls cat head tail wc
  sort uniq cut diff find fd grep egrep rg ag sed awk tar git ps pgrep lsof which test [ [[ man`);
const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;
const WRAPPER = /^(?:sudo|xargs|do|then|command|time|-exec|--)$/;
/** Programs whose `--secret` is a switch, or takes the name of one. */
const NAMES_SECRETS = /^(?:gcloud|pulumi|docker|podman)$/;

/** The words of a command, and the lines of its input, whose role is that of a secret. */
export function candidatesIn(command: LooseCommand, given: Naming): SecretCandidate[] {
  const all = command.words;
  const namesSecrets = NAMES_SECRETS.test(all[0]?.text ?? '');
  const naming: Naming = (name) => (namesSecrets && name === '--secret' ? undefined : given(name));
  const plain = all.findIndex(isPlain);
  const words = plain < 0 ? all : all.slice(0, plain);
  const found = [
    ...all.flatMap((word, index) => assigned(word, all[index - 1], naming)),
    ...afterNames(words, naming),
    ...loginFlags(words),
    ...inContext(words),
    ...stored({ ...command, words }),
    ...fed({ ...command, words }, naming),
    ...formatted(command, naming),
    ...written(command),
    ...listed(command, words.length),
  ];
  // The input of a shell is its script, also if `sudo -S` may take the first line.
  const readsScript = all.some(({ text }) => SHELL.test(text)) && !all.some(({ text }) => /^-\w*c$|\.sh$/.test(text));
  const own = new Set(readsScript ? all : []);
  return readsScript ? found.map((each) => (own.has(each.word) ? each : maybe(each))) : found;
}

function isPlain({ text }: Word, index: number, words: readonly Word[]): boolean {
  const isProgram = index === 0 || WRAPPER.test(words[index - 1]?.text ?? '');
  if (text === 'find' && index === 0) return !words.some((word) => word.text === '-exec');
  return isProgram && PLAIN.has(text) && words[index + 1]?.text !== 'config';
}
