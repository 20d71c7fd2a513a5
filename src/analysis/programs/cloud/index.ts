import type { Program } from '../program.ts';
import { AWS } from './aws.ts';
import { DOCKER } from './docker.ts';
import { TERRAFORM } from './terraform.ts';

export const CLOUD: readonly Program[] = [...AWS, ...DOCKER, ...TERRAFORM];
