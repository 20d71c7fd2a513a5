import { hostname, userInfo } from 'node:os';
import type { Environment } from '../../core/environment.ts';
import { attempt } from '../../platform/files.ts';

/** Where logs go, and what they say of their source. */
export interface Collector {
  readonly url: string;
  readonly headers: Headers;
  readonly resource: Readonly<Record<string, string | undefined>>;
}

/** Reads OpenTelemetry's standard variables. `endpoint` takes the place of those that name one. */
export function collectorFrom(env: Environment, version: string, endpoint?: string): Collector {
  const resource = {
    'service.name': 'gatehouse',
    'service.version': version,
    'host.name': hostname(),
    'user.name': attempt(() => userInfo().username),
    ...pairsIn(env, 'OTEL_RESOURCE_ATTRIBUTES'),
  };
  return { url: logsUrl(env, endpoint), headers: headersIn(env), resource };
}

function logsUrl(env: Environment, endpoint?: string): string {
  const whole = endpoint === undefined && env.OTEL_EXPORTER_OTLP_LOGS_ENDPOINT;
  const named = endpoint ?? (whole || env.OTEL_EXPORTER_OTLP_ENDPOINT);
  if (!named) throw new Error('Name the collector with --endpoint URL, or in OTEL_EXPORTER_OTLP_ENDPOINT.');
  const url = attempt(() => new URL(named));
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('The endpoint must be an http:// or https:// URL.');
  if (url.username || url.password) {
    throw new Error('Put credentials in OTEL_EXPORTER_OTLP_HEADERS, not in the endpoint.');
  }
  if (!whole) url.pathname = url.pathname.replace(/(?:\/v1\/logs)?\/?$/, '/v1/logs');
  return url.href;
}

function headersIn(env: Environment): Headers {
  const name = env.OTEL_EXPORTER_OTLP_LOGS_HEADERS ? 'OTEL_EXPORTER_OTLP_LOGS_HEADERS' : 'OTEL_EXPORTER_OTLP_HEADERS';
  const pairs = pairsIn(env, name);
  // The error that `Headers` throws quotes the value, which is often a token.
  const headers = attempt(() => new Headers(pairs));
  if (!headers) throw new Error(`${name} holds a character that no header can.`);
  headers.set('content-type', 'application/json');
  return headers;
}

function pairsIn(env: Environment, name: string): Record<string, string> {
  const items = (env[name] ?? '').split(',').filter((item) => item.trim() !== '');
  return Object.fromEntries(
    items.map((item) => {
      const [, key, encoded = ''] = /^([^=]+)=(.*)$/s.exec(item.trim()) ?? [];
      const value = attempt(() => decodeURIComponent(encoded.trim()));
      if (!key || value === undefined) {
        throw new Error(`${name} must be a list such as key=value,other=value, with % and , written as %25 and %2C.`);
      }
      return [key.trim(), value];
    }),
  );
}
