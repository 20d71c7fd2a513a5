import type { Program } from '../program.ts';
import { program } from './cli.ts';

/** Checkers of infrastructure code. Several load the project's own rules and plugins. */
export const LINTERS: readonly Program[] = [
  program(
    'tflint tfsec hadolint cfn-lint kubeconform kube-linter ansible-lint',
    {
      flags: {
        switch: '--fix',
        text: '-f --format',
        folder: '--chdir',
        code: '-c --config --config-file --rules-dir --append-rules --custom-check-dir',
        use: '--var-file --tfvars-file',
        write: '--out -O --output-file --sarif-file',
      },
      unknownSwitches: '--init --update-specs',
      operands: ['read'],
      commands: {},
      otherwise: 'develop',
    },
    {
      allow: ['tflint --recursive', 'hadolint Dockerfile', 'ansible-lint site.yml'],
      pass: ['tflint --init'],
      deny: ['hadolint .env'],
    },
  ),
];
