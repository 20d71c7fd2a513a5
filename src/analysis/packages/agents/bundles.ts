import { posix } from 'node:path';
import { at, entriesOf, textAt, valuesOf } from '../data.ts';
import { askedBy, type PackageRequest, request, sourceRequests } from '../request.ts';
import type { ExtensionContext } from './context.ts';
import { HOST_FOLDERS } from './places.ts';

/** Skills and plugins: folders that a host loads. */

/** How many files of one folder are hashed, shallowest first. */
const FILES_HASHED = 500;

/** A URL, a git remote, GitHub's `owner/repo`, or a local path. */
export function fromSource(source: string, cwd: string, context: ExtensionContext): PackageRequest[] {
  const path = posix.resolve(cwd, source);
  if (context.files.exists(path) || /^[./]/.test(source)) return fromPath(path, context);
  return sourceRequests(/^[\w-]+\/[^:]*$/.test(source) ? `github:${source}` : source);
}

/** The name that a skill gives itself. */
export function declaredSkill(text: string): PackageRequest[] {
  const name = /^--- *\r?\n(?:(?!---).*\r?\n)*?name:\s*["']?([^"'\r\n]+)/.exec(text)?.[1];
  return name ? [request('skill', name.trim())] : [];
}

/** What identifies a local file or folder: its names, its git remotes and the hashes of its files. */
export function fromPath(path: string, { files, list }: ExtensionContext): PackageRequest[] {
  const inside = (name: string): string => posix.join(path, name);
  const manifests = ['.claude-plugin/plugin.json', 'gemini-extension.json'].map((name) => files.json(inside(name)));
  const remotes = [...files.text(inside('.git/config')).matchAll(/^[ \t]*url\s*=\s*(\S+)/gm)];
  const hashed = list.covers('sha256') ? files.below(path, FILES_HASHED) : [];
  return [
    ...askedBy(path, [
      ...declaredSkill(files.text(posix.basename(path) === 'SKILL.md' ? path : inside('SKILL.md'))),
      ...manifests.flatMap((manifest) => textAt(manifest, 'name') ?? []).map((name) => request('plugin', name)),
      ...remotes.flatMap(([, url = '']) => sourceRequests(url)),
    ]),
    ...hashed.flatMap((file) => askedBy(file, [request('sha256', files.sha256(file) ?? '')])),
  ];
}

/** A skill as the `Skill` tool names it: `name`, or `plugin:name`. */
export function calledSkill(called: string, context: ExtensionContext): PackageRequest[] {
  const { site, files } = context;
  const full = called.trim().replace(/^\/|\s.*/gs, '');
  const [name = '', plugin] = full.split(':').reverse();
  const named = [request('skill', name), request('skill', full)];
  if (plugin) return [...named, ...pluginRequests(plugin, context)];
  const bases = [...new Set([site.cwd, site.workspace, site.home])];
  const paths = HOST_FOLDERS.flatMap((host) => [`${host}/skills/${name}`, `${host}/commands/${name}.md`]);
  const installed = bases
    .flatMap((base) => paths.map((path) => posix.join(base, path)))
    .filter((path) => files.exists(path));
  // The `skills` installer records each skill's source in these lockfiles.
  const locks = [posix.join(site.workspace, 'skills-lock.json'), posix.join(site.home, '.agents/.skill-lock.json')];
  const sources = locks.flatMap((lock) => {
    const entry = at(files.json(lock), 'skills', name);
    const source = textAt(entry, 'sourceUrl') ?? textAt(entry, 'source');
    return source ? askedBy(lock, fromSource(source, site.workspace, context)) : [];
  });
  return [...named, ...installed.flatMap((path) => fromPath(path, context)), ...sources];
}

/** `name` or `name@marketplace`, with what Claude Code has on file about its source and content. */
export function pluginRequests(spec: string, context: ExtensionContext): PackageRequest[] {
  const { site, files } = context;
  const [name = '', wanted] = spec.split('@');
  const stored = (file: string): unknown => files.json(posix.join(site.home, '.claude/plugins', file));
  const installs = entriesOf(at(stored('installed_plugins.json'), 'plugins')).filter(([key]) =>
    wanted ? key === spec : key.startsWith(`${name}@`),
  );
  const origins = wanted ? [wanted] : installs.map(([key]) => key.slice(name.length + 1));
  const offers = entriesOf(stored('known_marketplaces.json')).flatMap(([market, entry]) => {
    if (origins.length > 0 && !origins.includes(market)) return [];
    const folder = textAt(entry, 'installLocation') ?? '/';
    const catalogue = at(files.json(posix.join(folder, '.claude-plugin/marketplace.json')), 'plugins');
    const offer = valuesOf(catalogue).find((each) => textAt(each, 'name') === name);
    const sources = offer || origins.length > 0 ? [at(entry, 'source'), at(offer, 'source')] : [];
    return sources
      .flatMap((source) => textAt(source) ?? textAt(source, 'repo') ?? textAt(source, 'url') ?? [])
      .flatMap((source) => fromSource(source, folder, context));
  });
  const folders = installs.flatMap(([, copies]) =>
    [copies].flat().flatMap((copy) => textAt(copy, 'installPath') ?? []),
  );
  return [
    ...[name, spec, ...origins.map((market) => `${name}@${market}`)].map((each) => request('plugin', each)),
    ...offers,
    ...folders.flatMap((folder) => fromPath(folder, context)),
  ];
}
