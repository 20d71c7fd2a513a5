import { posix } from 'node:path';
import { UNKNOWN } from '../../core/text/holes.ts';
import { portOf } from '../processes/running.ts';
import { NO_FLAGS, parseOptions } from '../programs/options.ts';

/** What lies behind a tunnel, proxy or port-forward, by its command line. */

export interface Forward {
  /** The port that it listens on; left out if it may be any. */
  readonly port?: number | undefined;
  /** A hole if that cannot be told. */
  readonly host: string;
  /** Set if the host is as this machine sees it, so that loopback leads to another port here. */
  readonly nextPort?: number | undefined;
}

type Reader = (args: readonly string[]) => Forward[];

const ANYWHERE: Forward = { host: UNKNOWN };
const SSH_FLAGS = { text: '-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w' };
const KUBECTL_FLAGS = {
  text: '-n --namespace --context --cluster --kubeconfig --user --address -p --port -s --server',
};
const SQL_PROXY_FLAGS = { text: '-p --port -a --address -c --credentials-file' };
/** Programs that do nothing but pass connections on. */
const RELAY =
  /^(?:sshd(?:-session)?|sshuttle|session-manager-plugin|stunnel\d?|kubefwd|k9s|telepresence|chisel|gost|rinetd|redir|frpc|mitm(?:proxy|dump|web)|pgbouncer|alloydb-auth-proxy)$/;
/** Clients that listen only to pass connections on, and the subcommands with which they do. */
const RELAYING =
  /^(?:aws .*start-session|gcloud(?:\.py)? .*(?:start-iap-tunnel|proxy|ssh)|(?:az|azure\.cli) .*(?:tunnel|remote-connection)|cloudflared .*access|tsh .*(?:proxy|ssh)|boundary .*connect|pscale .*connect|gh .*ports forward|minikube .*(?:service|tunnel)|(?:argocd|istioctl|linkerd) .*dashboard)\b/;

function hostNamed(...parts: readonly (string | undefined)[]): string {
  const name = parts.filter(Boolean).join('.').toLowerCase();
  return /^(?:[\w.-]+|\[[\da-f:]+\])$/.test(name) ? name : UNKNOWN;
}

/** The far end's loopback is the ssh host itself. Settings files may add forwards that no argument shows. */
const ssh: Reader = (args) => {
  const options = parseOptions(args, SSH_FLAGS);
  const server = options.operands[0]?.replace(/^ssh:\/\/|^.*@|:\d+$/g, '');
  const settings = options.values('-o').flatMap((setting) => /^localforward[\s=]+(.*)/i.exec(setting)?.[1] ?? []);
  const specs = [...options.values('-L'), ...settings.map((setting) => setting.replace(/\s+/, ':'))];
  const forwards = specs.map((spec): Forward => {
    const [, port, host = ''] = /(?:^|:)(\d+):(\[[^\]]*\]|[^:]+):\d+$/.exec(spec) ?? [];
    return { port: portOf(port), host: hostNamed(/^(?:localhost|127\.|\[::1\])/i.test(host) ? server : host) };
  });
  const proxies = options.values('-D').map((spec) => ({ port: portOf(spec.replace(/.*:/, '')), host: UNKNOWN }));
  const named = [...forwards, ...proxies];
  return named.length > 0 ? named : [{ host: hostNamed(server) }];
};

/** A resource is named as inside its cluster, `NAME.NAMESPACE`, and then by its context. */
const kubectl: Reader = (args) => {
  const options = parseOptions(args, KUBECTL_FLAGS, { exact: true });
  const verb = options.operands.findIndex((word) => word === 'port-forward' || word === 'proxy');
  if (verb < 0) return [];
  const context = options.value('--context')?.replace(/[^\w.-]+/g, '-');
  if (options.operands[verb] === 'proxy')
    return [{ port: portOf(options.value('-p', '--port') ?? '8001'), host: hostNamed('kubernetes', context) }];
  const [resource = '', ...ports] = options.operands.slice(verb + 1);
  const host = hostNamed(posix.basename(resource), options.value('-n', '--namespace') ?? 'svc', context);
  return ports.map((pair) => ({ port: portOf(pair.split(':')[0]), host }));
};

const socat: Reader = (args) => {
  const port = args.flatMap((address) => /^[\w-]+-l(?:isten)?:([^,]*)/i.exec(address)?.[1] ?? [])[0];
  if (port === undefined) return [];
  const [, host, next] =
    /(?:^| )(?:tcp[46]?|openssl|ssl)(?:-connect)?:(\S+?):(\d+)(?:[, ]|$)/i.exec(args.join(' ')) ?? [];
  return [{ port: portOf(port), host: hostNamed(host), nextPort: portOf(next) }];
};

/** An instance is `PROJECT:REGION:NAME`. Each of several has a port of its own. */
const sqlProxy: Reader = (args) => {
  const instances = [...args.join(' ').matchAll(/([\w.-]+):([a-z]+-[a-z]+\d+):([\w-]+)/g)];
  const [[, project, region, name] = [], other] = instances;
  if (other) return [ANYWHERE];
  return [
    { port: portOf(parseOptions(args, SQL_PROXY_FLAGS).value('-p', '--port')), host: hostNamed(name, region, project) },
  ];
};

const fly: Reader = (args) => {
  const options = parseOptions(args, { text: '-a --app -o --org -c --config -b --bind-addr' });
  const [verb, pair = '', remote] = options.operands;
  if (verb !== 'proxy') return options.operands.includes('proxy') ? [ANYWHERE] : [];
  const app = options.value('-a', '--app');
  return [{ port: portOf(pair.split(':')[0]), host: hostNamed(remote ?? (app && `${app}.internal`)) }];
};

const netcat: Reader = (args) =>
  parseOptions(args, NO_FLAGS).has('-c', '-e', '--exec', '--sh-exec') ? [ANYWHERE] : [];

const READERS: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    ssh,
    autossh: (args) => ssh(args.filter((word, index) => !word.startsWith('-M') && args[index - 1] !== '-M')),
    kubectl,
    oc: kubectl,
    socat,
    ncat: netcat,
    'cloud-sql-proxy': sqlProxy,
    cloud_sql_proxy: sqlProxy,
    fly,
    flyctl: fly,
  } satisfies Record<string, Reader>),
);

/** What a command line forwards. `argv` starts with the program, or with the interpreter that runs it. */
export function forwardsOf(argv: readonly string[]): Forward[] {
  const isScript = /^(?:python[\d.]*|node|(?:ba)?sh)$/i.test(posix.basename(argv[0] ?? ''));
  const [path = '', ...args] = argv.slice(
    isScript ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0,
  );
  // A master connection and a server's session rewrite their command lines: `ssh: PATH [mux]`.
  const [, program = '', isRewritten] = /^([\w-]+)(: )/.exec(path) ?? [path, posix.basename(path)];
  if (RELAY.test(program) || RELAYING.test([program, ...args].join(' ')) || (isRewritten && program === 'ssh'))
    return [ANYWHERE];
  return READERS.get(program.replace(/(?<=proxy)\..*/, ''))?.(args) ?? [];
}
