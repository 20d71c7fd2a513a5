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
import defer * as documents from './documents.ts';
import defer * as forges from './forges/index.ts';
import defer * as media from './media.ts';
import type { Options } from './options.ts';
import type { LineHandler, LineHandlers } from './program.ts';
import defer * as builds from './toolchains/builds.ts';

/** The code that entries of the catalogue name, as `group/name`. A group is loaded when a call needs it. */
const GROUPS: Readonly<Record<string, () => LineHandlers>> = {
  ansible: () => ansible.ANSIBLE,
  aws: () => aws.AWS,
  azure: () => azure.AZURE,
  builds: () => builds.BUILDS,
  docker: () => docker.DOCKER,
  documents: () => documents.DOCUMENTS,
  forges: () => forges.FORGES,
  google: () => google.GOOGLE,
  kubernetes: () => kubernetes.KUBERNETES,
  media: () => media.MEDIA,
  secrets: () => secretStores.SECRET_STORES,
  services: () => services.SERVICES,
  sql: () => statements.SQL,
  storage: () => storage.STORAGE,
  terraform: () => terraform.TERRAFORM,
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
