import type { NamedTarget } from '../../core/effect.ts';

const KEYS: readonly (readonly [NamedTarget['kind'], RegExp])[] = [
  ['host', /^(?:host|hostname|server|(?:server|instance|host)_(?:name|id)|(?:base|server|api)_url)$/],
  ['context', /^(?:kube_?context|context|cluster)(?:_name|_id)?$/],
  ['profile', /^(?:aws_)?(?:profile|account|subscription)(?:_name)?$/],
  ['project', /^(?:project|app|application|stack|bucket|resource_group)(?:_name|_id|_ref)?$/],
  ['environment', /^(?:env|environment|stage|target|namespace)(?:_name|_id|_key|_slug)?$/],
  ['database', /^(?:database|db|dsn|connection)(?:_name|_id|_url|_uri|_string)?$/],
];
/** Their branches are databases. */
const BRANCHES_DATA = /neon|supabase|planetscale/i;
/** Such a tool files a note about a target, or works on a repository or a browser. */
const ONLY_MENTIONS =
  /(?:^|_)(?:issues?|tickets?|comments?|notes?|pages?|messages?|incidents?|memory|memories|pull|branch|browser|todos?)(?:_|$)/;

/**
 * What a call of an MCP tool is aimed at, by its server's name and its arguments. Names and keys are words joined by `_`.
 * A value with a space in it is prose.
 */
export function mcpTargets(
  server: string,
  tool: string,
  args: readonly { key: string; value: string }[],
): NamedTarget[] {
  const given = (ONLY_MENTIONS.test(tool) ? [] : args).flatMap(({ key, value }): NamedTarget | [] => {
    if (/^live_?(?:mode)?$/.test(key) && value === 'true') return { kind: 'environment', name: 'production' };
    const isDatabase = BRANCHES_DATA.test(server) && /^branch(?:_name|_id)?$/.test(key);
    const kind = isDatabase ? 'database' : KEYS.find(([, keys]) => keys.test(key))?.[0];
    return kind && /^\S{1,500}$/.test(value) ? { kind, name: value } : [];
  });
  return [{ kind: 'profile', name: server }, ...given];
}
