import { ANSIBLE } from './cloud/ansible.ts';
import { AWS } from './cloud/aws.ts';
import { AZURE, azureCommandWords } from './cloud/azure.ts';
import { DOCKER } from './cloud/docker.ts';
import { GOOGLE, googleCommandWords } from './cloud/google.ts';
import { KUBERNETES } from './cloud/kubernetes.ts';
import { SECRET_STORES } from './cloud/secret-stores.ts';
import { SERVICES } from './cloud/services.ts';
import { SQL } from './cloud/statements.ts';
import { STORAGE } from './cloud/storage-clients.ts';
import { TERRAFORM } from './cloud/terraform.ts';
import { FORGES } from './forges/index.ts';
import type { Options } from './options.ts';
import type { LineHandler, LineHandlers } from './program.ts';

/** The code that entries of the catalogue name, as `group/name`. A group is loaded when a call needs it. */
const GROUPS: Readonly<Record<string, () => LineHandlers>> = {
  ansible: () => ANSIBLE,
  aws: () => AWS,
  azure: () => AZURE,
  docker: () => DOCKER,
  forges: () => FORGES,
  google: () => GOOGLE,
  kubernetes: () => KUBERNETES,
  secrets: () => SECRET_STORES,
  services: () => SERVICES,
  sql: () => SQL,
  storage: () => STORAGE,
  terraform: () => TERRAFORM,
};

type CommandWords = (options: Options) => readonly string[];

const COMMAND_WORDS: Readonly<Record<string, CommandWords>> = {
  az: (options) => azureCommandWords(options),
  gcloud: (options) => googleCommandWords(options),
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
