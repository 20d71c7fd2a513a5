import { type PackageRequest, request, sourceRequests } from '../request.ts';

const NAMED = /^((?:@[^/@:\s]+\/)?[^/@:\s.][^/@:\s]*)(?:@(.*))?$/s;
const EXACT = /^[=v\s]*(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$/;
/** The layout that every npm registry and mirror serves. */
const TARBALL = /\/((?:@[^/]+\/)?([^/]+))\/-\/(?:@[^/]+\/)?\2-(\d[^/]*)\.tgz(?:[?#]|$)/;
const LOCAL = /^(?:(?:file|link|portal|workspace|catalog|jsr):|[./]|~\/|\$)/;

/** `left-pad`, `@scope/name@^1`, `alias@npm:name@1`, a tarball's URL, a git remote or `owner/repo`. */
export function npmSpec(spec: string): PackageRequest[] {
  const [, name, target = ''] = (/^git@[^:/][^:/.]*\.[^:/]+:/.test(spec) ? null : NAMED.exec(spec.trim())) ?? [];
  if (name) return npmDependency(name, target);
  return /^npm:/i.test(spec) ? npmSpec(spec.slice('npm:'.length)) : npmSource(spec);
}

/** What a manifest's `"name": "target"` asks for. */
export function npmDependency(name: string, target: string): PackageRequest[] {
  const [, protocol, rest = ''] = /^(npm|patch):(.*)/is.exec(target) ?? [];
  if (protocol === 'patch') return npmSpec(rest.replace(/#.*/s, '').replace(/%3A/i, ':'));
  // Yarn writes `npm:^1.2.3` for the package's own name.
  if (protocol) return /^(?:[\^~<>=*]|v?\d+(?:\.|$)|latest$)/.test(rest) ? npmDependency(name, rest) : npmSpec(rest);
  if (LOCAL.test(target) || /[:/]/.test(target)) return npmSource(target);
  const version = EXACT.exec(target)?.[1];
  return [request('npm', name, version ? { version } : { constraint: target === '*' ? undefined : target })];
}

export function npmSource(source: string): PackageRequest[] {
  if (LOCAL.test(source)) return [];
  const [, name, , version] = TARBALL.exec(source.replace(/%2f/gi, '/').replace(/%40/g, '@')) ?? [];
  const url = source.includes(':') ? source : `github:${source}`;
  return [...(name ? [request('npm', name, { version })] : []), ...sourceRequests(url)];
}
