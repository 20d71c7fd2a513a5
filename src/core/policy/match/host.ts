import { isLiteral } from '../../text/holes.ts';
import { ANY, couldMatch, matches, type Pattern, starPattern } from '../../text/wildcard.ts';
import { RuleError } from './matcher.ts';

const HOST = /^(?:[\w*-]+(?:\.[\w*-]+)*|[\da-f]*:[\da-f]*:[\da-f:.]*)$/;

function plain(host: string): string {
  return host
    .slice(host.lastIndexOf('@') + 1)
    .toLowerCase()
    .replace(/^\[|[.\]]$/g, '');
}

/** A lone `*` is every host and a leading `*.` any subdomain. Elsewhere, `*` stays between two dots. */
export function hostTest(text: string, restricts: boolean): (host: string) => boolean {
  const wanted = plain(text);
  if (text.includes('@') || !HOST.test(wanted)) {
    throw new RuleError(`"${text}" is not a host name; write it in ASCII, without scheme, user, port or path`);
  }
  const whole = starPattern(wanted);
  const labels = wanted.split('.').map((label) => (name: string) => matches(starPattern(label), name));
  const byLabel: Pattern = wanted === '*' || wanted.startsWith('*.') ? [ANY, ...labels] : labels;
  return (host) =>
    isLiteral(host)
      ? matches(byLabel, plain(host).split('.'))
      : restricts && couldMatch(whole, plain(host), (character) => !isLiteral(character));
}
