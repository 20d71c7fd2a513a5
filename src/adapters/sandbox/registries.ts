import type { Environment } from '../../core/environment.ts';

const REGISTRIES = [
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'pypi.org',
  'files.pythonhosted.org',
  'index.crates.io',
  'static.crates.io',
];
/** These fetch any module that a request names from its author's server, so only a Go project gets them. */
const OF_GO = ['proxy.golang.org', 'sum.golang.org'];
const PROXY_VARIABLES = ['HTTP_PROXY', 'http_proxy', 'HTTPS_PROXY', 'https_proxy'];

/** The registries to open for downloads. Behind another proxy there are none: the runtime cannot filter what it hands on. */
export function registriesFor(files: readonly string[], env: Environment): string[] {
  if (PROXY_VARIABLES.some((name) => env[name])) return [];
  return files.some((path) => path.endsWith('/go.mod')) ? [...REGISTRIES, ...OF_GO] : REGISTRIES;
}

/** Whether a request is a GET or HEAD with no body. */
export function isDownload({ method, headers }: Request): boolean {
  const hasBody = headers.has('transfer-encoding') || Number(headers.get('content-length')) !== 0;
  return (method === 'GET' || method === 'HEAD') && !hasBody;
}
