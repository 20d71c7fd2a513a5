import { type PackageRequest, request, sourceRequests } from '../request.ts';
import type { Wanted } from '../versions/overlap.ts';

const NAMED = /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*)?(.*)$/is;
const URL = /^(?:[a-z][a-z0-9+]*:\/\/|git@)/i;
/** The file name of a wheel or a source archive states its package and version. */
const ARCHIVE = /(?:^|\/)(?:([\w.]+)-(\d[^/-]*)-[^/]*\.whl|([\w.-]+)-(\d[^/-]*)\.(?:tar\.gz|zip))(?:[?#]|$)/;

/** A requirement such as `requests[socks]>=2; os_name == "nt"`, `name@1.2` as uvx and Poetry take it, a URL or an archive. */
export function pythonSpec(spec: string): PackageRequest[] {
  const text = spec.replace(/;.*/s, '').trim();
  if (URL.test(text) || (ARCHIVE.test(text) && !/^[^/]*@/.test(text))) return pythonSource(text);
  const [, name, target = ''] = NAMED.exec(text) ?? [];
  if (!name) return [];
  if (/[/\\]/.test(target)) return pythonSource(target);
  return [request('pypi', name, pythonWanted(target.replace(/[()]|\[[^[\]]*\]|^:/g, '')))];
}

export function pythonWanted(constraint: string): Wanted {
  const version = /^\s*(?:={1,3}\s*)?v?(\d[\w.!+-]*)\s*$/.exec(constraint)?.[1];
  return version ? { version } : { constraint: constraint.trim() };
}

export function pythonSource(source: string): PackageRequest[] {
  const [, wheel, wheelVersion, name = wheel, version = wheelVersion] = ARCHIVE.exec(source) ?? [];
  return [...(name ? [request('pypi', name, { version })] : []), ...(URL.test(source) ? sourceRequests(source) : [])];
}
