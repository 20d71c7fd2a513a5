import { PHONE_TOPIC } from '../../core/alert.ts';
import type { Effect, Invocation } from '../../core/effect.ts';
import type { AlertChannel } from '../../core/policy/schema.ts';

const ACTS_ELSEWHERE: readonly Effect['kind'][] = ['network', 'service', 'unknown'];

/** Whoever calls an alert channel can read the person's alerts or fake one, so that is tampering with the gate. */
export function callsToAlertChannels(effects: readonly Effect[], channels: readonly AlertChannel[]): Effect[] {
  const searched = new Set<Invocation>();
  return effects.flatMap((effect): Effect[] => {
    const url = effect.kind === 'network' ? effect.url : undefined;
    if (!ACTS_ELSEWHERE.includes(effect.kind) || (!url && searched.has(effect.invocation))) return [];
    const { invocation, span, place, definiteOnly } = effect;
    const { program, args } = invocation;
    const text = normalised([program, ...(searched.has(invocation) ? [] : args), url ?? ''].join(' '));
    searched.add(invocation);
    if (!PHONE_TOPIC.test(text) && !channels.some((channel) => namesChannel(text, channel))) return [];
    const what = `${program} on the address of an alert channel`;
    return [{ kind: 'tamper', what, invocation, span, place, definiteOnly }];
  });
}

function namesChannel(text: string, channel: AlertChannel): boolean {
  if (!('url' in channel)) return false;
  const [, host = '', path = '', query = ''] =
    /\/\/([^/]+)\/([^?#]*?)\/?(\?.*|#.*)?$/.exec(normalised(channel.url)) ?? [];
  // A whole server is no secret, and may have other uses.
  if (path === '') return query !== '' && text.includes(`${host}/${query}`);
  // ntfy also takes a topic in a list, in a body, or without its server.
  if (channel.type === 'ntfy' && (text.includes(host) || text.startsWith('ntfy '))) return hasWord(text, path);
  return hasWord(text, `${host}/${path}`);
}

function hasWord(text: string, word: string): boolean {
  const parts = text.split(word);
  return parts.slice(1).some((after, index) => !/[\w-]$/.test(parts[index] ?? '') && !/^[\w-]/.test(after));
}

/** One spelling for each address. */
function normalised(text: string): string {
  return text
    .replace(/%([2-7][\da-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .toLowerCase()
    .replace(/127\.0\.0\.1|\[::1\]/g, 'localhost')
    .replace(/:(?:443|80)(?=\/)/g, '');
}
