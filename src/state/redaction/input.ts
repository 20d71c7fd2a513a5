import { isSecretFile, type Naming } from '../../core/secrets/names.ts';
import { isFlag, maybe, type SecretCandidate, sure } from './candidates.ts';
import { inputOf, linesOf, outputOf, programOf } from './streams.ts';
import { type LooseCommand, partOf, textOf } from './words.ts';

/** Secrets in a command's standard input, or in text that it writes to a file. */

const READS_SECRET =
  /^--?(?:[\w-]*(?:pass(?:word|phrase)?|token|secret|key)-?(?:stdin|fd)|with-token|stdinpass)\b|^(?:log-?in|sign-?in|auth|unlock)$/;
const STANDARD_INPUT = /^(?:-|stdin|fd:0|\/dev\/stdin)$/;
/** Programs whose input is text to work on, or says what to do. */
const FILTERS =
  /^(?:(?:ba|z|da)?sh|xargs|parallel|tee|tr|jq|yq|read|while|mapfile|python3?|node|perl|ruby|pbcopy|xclip|xxd|od|rev|bc|claude|codex)$/;
/** More lines than this are data, and no answers to a program's prompts. */
const MOST_ANSWERS = 6;
const LONGEST_LEAD = 80;
const MOST_FILES = 8;

/** The input of a command that says that it reads a secret. To any other, a lone word may be one. */
export function fed(command: LooseCommand, naming: Naming): SecretCandidate[] {
  const lines = inputOf(command).flatMap(linesOf);
  const texts = command.words.map(({ text }) => text);
  if (lines.length === 0 || texts.length === 0 || texts.includes('chpasswd')) return [];
  const reads = texts.some((text, index) => {
    const [name = '', value = texts[index + 1]] = text.split('=');
    const isNamed = !/[./]/.test(name) && naming(name.replace(/-file$/, '')) !== undefined;
    const hasNoValue = value === undefined || STANDARD_INPUT.test(value);
    return READS_SECRET.test(text) || (isNamed && (hasNoValue || !/^-|=/.test(text)));
  });
  if (reads) return lines.map((line) => (/\s/.test(textOf(line)) ? maybe : sure)(line));
  const isFilter = texts.some((text) => FILTERS.test(text) || /^(?:-[dD]|--decode)$/.test(text));
  return isFilter || lines.length > MOST_ANSWERS ? [] : lines.map(maybe);
}

/** The arguments of `printf` that its format puts after a secret-like name. */
export function formatted({ words: [program, format, ...args] }: LooseCommand, naming: Naming): SecretCandidate[] {
  if (program?.text !== 'printf' || !format) return [];
  return format.text
    .split(/%[sbq]/)
    .slice(0, -1)
    .flatMap((lead, index) => {
      const [, name = ''] = /([\w.-]+)["']? ?[:=] ?["']?$/.exec(lead.slice(-LONGEST_LEAD)) ?? [];
      const [certainty, value] = [naming(name), args[index]];
      return certainty && value ? [{ ...partOf(value), certainty }] : [];
    });
}

/** What goes into a file with a secret-like name. A line that is a setting is left to the rules for those. */
export function written(command: LooseCommand): SecretCandidate[] {
  const [program, ...operands] = command.words.filter(({ text }) => text !== 'sudo');
  const copies = program && /^(?:tee|out-file|set-content|add-content)$/.test(programOf(program));
  const files = [...command.files, ...(copies ? operands.filter((word) => !isFlag(word)) : [])].slice(0, MOST_FILES);
  const file = files.find(({ text }) => isSecretFile(text));
  if (!file) return [];
  const given = copies && program.text !== 'tee' ? files.filter((word) => word !== file) : [];
  return [...outputOf(command), ...given.map((word) => partOf(word))].flatMap(linesOf).flatMap((line) => {
    const text = textOf(line);
    if (/^#|^\[.*\]$|^(?:export )?[\w.-]+ ?(?:=(?!=|$)|: )|:\/\//.test(text)) return [];
    const fields = /pgpass$/.test(file.text) ? /^(?:[^:]*:){4}/.exec(text)?.[0].length : 0;
    return [sure({ ...line, start: line.start + (fields ?? 0) })];
  });
}
