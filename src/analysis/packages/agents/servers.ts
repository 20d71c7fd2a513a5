import { posix } from 'node:path';
import type { Call } from '../../../core/call.ts';
import { at, entriesOf, textAt, textsOf } from '../data.ts';
import type { PackageFiles } from '../files.ts';
import { artifact } from '../names.ts';
import { askedBy, type PackageRequest, request, sourceRequests } from '../request.ts';
import { pluginRequests } from './bundles.ts';
import type { ExtensionContext } from './context.ts';
import { SERVER_FILES } from './places.ts';

/** Limits how many ways of splitting a tool's name are tried. */
const MOST_PARTS = 12;

type Server = [name: string, settings: unknown];

export function serversIn(config: unknown, workspace: string): Server[] {
  const tables = [config, at(config, 'projects', workspace)].flatMap((holder) =>
    ['mcpServers', 'mcp_servers', 'servers'].map((key) => at(holder, key)),
  );
  return tables.flatMap(entriesOf);
}

export function readServers(path: string, files: PackageFiles, workspace: string): Server[] {
  return serversIn(path.endsWith('.toml') ? files.toml(path) : files.json(path), workspace);
}

/** A server by its name, its URL, the packages that its command fetches, and the files that it runs. */
export function serverRequests(
  [name, settings]: Server,
  { site, files, list, launched }: ExtensionContext,
): PackageRequest[] {
  const command = textAt(settings, 'command');
  const words = command ? [command, ...textsOf(at(settings, 'args'))] : [];
  const addresses = [...words, ...['url', 'httpUrl', 'serverUrl'].map((key) => textAt(settings, key) ?? '')];
  const paths = list.covers('sha256') ? words.map((word) => posix.resolve(site.workspace, word)) : [];
  return [
    request('mcp', name),
    ...addresses.filter((word) => /^[a-z+]+:\/\//i.test(word)).flatMap(sourceRequests),
    ...(command ? launched(words) : []),
    ...paths.flatMap((path) => askedBy(path, [request('sha256', files.sha256(path) ?? '')])),
  ];
}

/** The server behind `mcp__server__tool`. Either name may hold `__`, so each way to split them is tried. */
export function calledServer({ tool, server }: Call, context: ExtensionContext): PackageRequest[] {
  const { site, files } = context;
  const parts = tool.slice('mcp__'.length).split('__', MOST_PARTS);
  const names = parts.map((_, end) => parts.slice(0, end + 1).join('__')).slice(0, Math.max(1, parts.length - 1));
  const canonical = names.map((name) => artifact('mcp', name).name);
  const isCalled = ([name]: Server): boolean => canonical.includes(artifact('mcp', name).name);
  const paths = [site.workspace, site.home].flatMap((base) => SERVER_FILES.map((file) => posix.join(base, file)));
  const configured = paths.flatMap((path) => {
    const servers = readServers(path, files, site.workspace).filter(isCalled);
    return askedBy(
      path,
      servers.flatMap((server) => serverRequests(server, context)),
    );
  });
  const [command, ...args] = server ?? [];
  const proxied = command ? serverRequests([names[0] ?? '', { command, args }], context) : [];
  return [...names.flatMap((name) => bundledServer(name, context)), ...configured, ...proxied];
}

/** A plugin's server is called `plugin_PLUGIN_SERVER`. */
function bundledServer(name: string, context: ExtensionContext): PackageRequest[] {
  const words = name.startsWith('plugin_') ? name.split('_', MOST_PARTS).slice(1) : [];
  const splits = words
    .slice(1)
    .flatMap((_, index) => [
      ...pluginRequests(words.slice(0, index + 1).join('_'), context),
      request('mcp', words.slice(index + 1).join('_')),
    ]);
  return [request('mcp', name), ...splits];
}
