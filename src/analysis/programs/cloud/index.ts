import type { Program } from '../program.ts';
import { ANSIBLE } from './ansible.ts';
import { AWS } from './aws.ts';
import { AZURE } from './azure.ts';
import { BACKENDS } from './backends.ts';
import { DATA_SERVICES } from './data-services.ts';
import { DOCKER } from './docker.ts';
import { GOOGLE } from './google.ts';
import { HELM } from './helm.ts';
import { HOSTING } from './hosting.ts';
import { INFRASTRUCTURE } from './infrastructure.ts';
import { KUBERNETES } from './kubernetes.ts';
import { LINTERS } from './linters.ts';
import { SECRET_STORES } from './secret-stores.ts';
import { SERVICES } from './services.ts';
import { STORAGE_CLIENTS } from './storage-clients.ts';
import { TERRAFORM } from './terraform.ts';
import { TUNNELS } from './tunnels.ts';

export const CLOUD: readonly Program[] = [
  ...ANSIBLE,
  ...AWS,
  ...AZURE,
  ...BACKENDS,
  ...DATA_SERVICES,
  ...DOCKER,
  ...GOOGLE,
  ...HELM,
  ...HOSTING,
  ...INFRASTRUCTURE,
  ...KUBERNETES,
  ...LINTERS,
  ...SECRET_STORES,
  ...SERVICES,
  ...STORAGE_CLIENTS,
  ...TERRAFORM,
  ...TUNNELS,
];
