import type { NamedTarget } from '../../core/effect.ts';

const SETTING =
  /(?:^|[\s;?&])(host(?:addr)?|server|data source|dbname|database(?:name)?|initial catalog|service)\s*=\s*([^\s;&]+)/gi;
/** As in `user@tcp(host:3306)/shop`, which Go's MySQL driver takes. */
const GO_SERVER = /(?<=@|\/\/|^)tcp\(([^()]*)\)/;
const ON_DISK = /^(?:jdbc:)?(?:file|sqlite\d?|duckdb|h2)\b[\w+]*:/i;

/** Whether a text is a URL or a connection string, and so may hold a password. */
export function isAddress(text: string): boolean {
  return /:\/\/|=|^[^\s:@]*:\S*@/.test(text) || GO_SERVER.test(text) || ON_DISK.test(text);
}

/** The hosts and the database in a URL or a connection string, without the login. A file has neither. */
export function namesInAddress(address: string): NamedTarget[] {
  if (ON_DISK.test(address)) return [];
  const bare = address.replace(GO_SERVER, '$1');
  // Some clients take a login and a host without a scheme.
  const url = /^[^\s=]*@/.test(bare) && !bare.includes('://') ? `db://${bare}` : bare;
  const [, scheme = '', hosts = '', path = ''] =
    /^([\w+:.-]+):\/\/(?:.*@)?([^/?;#]*)(?:\/([^/?;#]*))?/s.exec(url) ?? [];
  const settings = [...address.matchAll(SETTING)].map(([, key = '', value = '']): NamedTarget => {
    const isHost = /host|server|source/i.test(key);
    return isHost ? { kind: 'host', name: hostName(value) } : { kind: 'database', name: value };
  });
  const names: NamedTarget[] = [
    ...hosts.split(',').map((host) => ({ kind: 'host', name: hostName(host) }) as const),
    { kind: 'database', name: /^(?:https?|wss?|s3|gs|ssh|unix)$/i.test(scheme) ? '' : path },
    ...settings,
  ];
  return names.filter(({ name }) => name !== '' && !name.startsWith('/'));
}

/** The host of `user@host:port` or `tcp:host,port`. */
export function hostName(server: string): string {
  return server.replace(/^.*@|^tcp:|[:,]\d+$/gs, '').toLowerCase();
}
