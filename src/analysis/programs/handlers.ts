import { BASIC_OUTPUT } from './basics.ts';
import defer * as ansible from './cloud/ansible.ts';
import defer * as aws from './cloud/aws.ts';
import defer * as azure from './cloud/azure.ts';
import defer * as docker from './cloud/docker.ts';
import defer * as google from './cloud/google.ts';
import defer * as kubernetes from './cloud/kubernetes.ts';
import defer * as secretStores from './cloud/secret-stores.ts';
import defer * as services from './cloud/services.ts';
import defer * as statements from './cloud/statements.ts';
import defer * as storage from './cloud/storage-clients.ts';
import defer * as terraform from './cloud/terraform.ts';
import defer * as databases from './databases/index.ts';
import defer * as documents from './documents.ts';
import defer * as facts from './facts.ts';
import defer * as changing from './files/changing.ts';
import { LOOKING } from './files/looking.ts';
import defer * as forges from './forges/index.ts';
import defer * as unread from './interpreters/unread.ts';
import defer * as media from './media.ts';
import type { Options } from './options.ts';
import defer * as wsl from './places/wsl.ts';
import type { LineHandler, LineHandlers } from './program.ts';
import defer * as schedulers from './schedulers.ts';
import defer * as sockets from './sockets.ts';
import defer * as processes from './system/processes.ts';
import defer * as system from './system/services.ts';
import { FILTERS } from './text/filters.ts';
import { SEARCHERS } from './text/grep.ts';
import defer * as viewers from './text/viewers.ts';
import defer * as builds from './toolchains/builds.ts';
import defer * as go from './toolchains/go.ts';
import defer * as packageManagers from './toolchains/javascript/managers.ts';
import defer * as orchestrators from './toolchains/javascript/orchestrators.ts';
import defer * as php from './toolchains/php.ts';
import defer * as pip from './toolchains/python/installers.ts';
import defer * as python from './toolchains/python/tools.ts';
import defer * as ruby from './toolchains/ruby.ts';
import defer * as rust from './toolchains/rust.ts';
import defer * as taskRunners from './toolchains/task-runners.ts';
import defer * as versions from './toolchains/versions.ts';

/** The code that entries of the catalogue name, as `group/name`. A group is loaded when a call needs it. */
const GROUPS: Readonly<Record<string, () => LineHandlers>> = {
  ansible: () => ansible.ANSIBLE,
  aws: () => aws.AWS,
  azure: () => azure.AZURE,
  basics: () => BASIC_OUTPUT,
  builds: () => builds.BUILDS,
  changes: () => changing.CHANGES,
  databases: () => databases.DATABASES,
  docker: () => docker.DOCKER,
  documents: () => documents.DOCUMENTS,
  facts: () => facts.FACTS,
  files: () => LOOKING,
  filters: () => FILTERS,
  forges: () => forges.FORGES,
  go: () => go.GO,
  google: () => google.GOOGLE,
  kubernetes: () => kubernetes.KUBERNETES,
  media: () => media.MEDIA,
  network: () => sockets.PROBES,
  npm: () => packageManagers.PACKAGE_MANAGERS,
  orchestrators: () => orchestrators.ORCHESTRATORS,
  php: () => php.PHP,
  pip: () => pip.PIP,
  places: () => wsl.WSL,
  processes: () => processes.LISTINGS,
  python: () => python.PYTHON_TOOLS,
  ruby: () => ruby.RUBY,
  rust: () => rust.RUST,
  schedulers: () => schedulers.SCHEDULERS,
  search: () => SEARCHERS,
  secrets: () => secretStores.SECRET_STORES,
  services: () => services.SERVICES,
  sql: () => statements.SQL,
  storage: () => storage.STORAGE,
  system: () => system.SERVICES,
  tasks: () => taskRunners.TASK_RUNNERS,
  terraform: () => terraform.TERRAFORM,
  text: () => viewers.PAGERS,
  unread: () => unread.UNREAD,
  versions: () => versions.VERSIONS,
};

type CommandWords = (options: Options) => readonly string[];

const COMMAND_WORDS: Readonly<Record<string, CommandWords>> = {
  az: (options) => azure.azureCommandWords(options),
  gcloud: (options) => google.googleCommandWords(options),
  'before-flags': ({ operands, flags }) => operands.slice(0, flags.find(({ position }) => position > 0)?.position),
};

export function handlerNamed(name: string): LineHandler {
  const [group = '', member = ''] = name.split('/');
  return GROUPS[group]?.()[member] ?? missing(name);
}

export function commandWordsNamed(name: string): CommandWords {
  return COMMAND_WORDS[name] ?? missing(name);
}

function missing(name: string): never {
  throw new Error(`the catalogue names the code ${name}, which does not exist`);
}
