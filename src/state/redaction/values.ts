import type { Certainty } from '../../core/secrets/names.ts';

/** Tests of a value's shape. Text that shows what a call does is never treated as a secret, whatever name it is given. */

const KEYWORD = /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|for|to|is|-|\d\d?,?)$/i;
/** A variable, a format, a template or a mask. */
const PLACEHOLDER = /^(?:%\w+%|%\(?\w*\)?s|<[\w -]*>|\$?\{\{.*|\$\{[#!]?\w+[:%#/].*|#?\{[\w.]*\}|[\W_]+)$|\[redacted\]/;
const PATTERN = /^(?:\.[*+]|\\[|sSwd(]|\[\^|\[[a-zA-Z0]-|\[\[:|\(\.|\(\?)/;
const PATH =
  /^(?:(?:@|file:(?:\/\/)?)?(?:~|\.\.?|\$\{?(?:HOME|PWD)\}?)?\/[a-z._][\w.-]*(?:\/[\w./*-]*)?|@[\w-]+\.\w+|[A-Z]:)$|^(?:~|\.\.?|\/(?:Users|Volumes|home|tmp))\/|^(?:[A-Z]:[/\\]|\\)/;
/** With the forms in which OpenSSL is told where a password is. */
const ADDRESS = /^(?:[a-z][a-z\d+.-]{1,20}:\/\/|(?:pass|env|file|fd):|stdin$)/;
const CODE = /\$\(|`.*`|["'][;|&]+[\s\w]|\w\(["']|[;|&]\$\{?IFS/;
const COMMAND =
  /\s(?:--?[a-zA-Z]|[~.]?\/|[|;>]|&&)|[;|]\s|:\/\/|\n.|(?:^|\s)(?:rm|drop(?:db)?|delete|destroy|kill|reboot|shutdown|sudo|curl|wget|git|ssh|kubectl|docker|npm|(?:ba)?sh)(?:\s|$)/;
const FILE_OR_HOST = /^[\w@./-]*\.[a-z][a-z\d]{0,7}(?::\d+)?$/;
/** Versions, sizes, tickets, images and the names of algorithms. */
const LABEL =
  /^(?:v?\d+\.[\w.+-]*|\d+[a-zA-Z]{1,3}|\d[\d,]*-[a-z]+|[A-Z]+-\d+|[a-z][\w/-]*[:@]v?\d[\w.-]*|(?:sha|aes|rsa|ed|base|utf|x|oauth|[hre]s)-?\d+(?:-\w+)*)$/i;

export function canBeSecret(value: string, certainty: Certainty): boolean {
  if (value.trim() === '' || [KEYWORD, PLACEHOLDER, PATTERN, PATH, ADDRESS, CODE].some((shape) => shape.test(value)))
    return false;
  return certainty === 'sure' ? !(/\s/.test(value) && COMMAND.test(value)) : looksLikePassword(value);
}

/** One word that mixes letters with digits or signs, and is no file, host, flag or label. */
export function looksLikePassword(value: string): boolean {
  return (
    /^[^\s\-$=([{][^\s=\\|([{]{5,}=*$/.test(value) &&
    /[a-z]/i.test(value) &&
    /[\d!@#%^&]/.test(value) &&
    !/^[a-z\d_.@-]*\/|\*\.|\/\*/.test(value) &&
    !FILE_OR_HOST.test(value) &&
    (!LABEL.test(value) || /^[A-Z][a-z]+@\d+$/.test(value))
  );
}
