import { isSecretName } from '../../../core/secrets/variables.ts';
import { SECRET } from '../../../core/text/holes.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { type Cli, type Line, program, type Subcommand } from './cli.ts';

/** An output that is asked for by name is shown even if it is marked sensitive. */
function namedOutput({ command, options }: Line): string | undefined {
  const name = options.operands.find(
    (operand) => isSecretName(operand) || /connection_?string|kube_?config/i.test(operand),
  );
  if (name === undefined) return undefined;
  command.emit({ kind: 'secret', action: 'fetch', what: `the output ${name}` });
  return SECRET;
}

const FORMAT: Subcommand = {
  operands: ['read'],
  also({ command, options }) {
    if ((options.has('--check') && options.value('--check') === undefined) || options.value('--write') === 'false')
      return undefined;
    const paths = options.operands.length > 0 ? options.operands : ['.'];
    for (const path of paths.filter((each) => each !== '-'))
      write(command, /\.(?:tf|tfvars|hcl)$/.test(path) ? path : `${path}/*.tf`, { mode: 'edit' });
    return undefined;
  },
};

const TERRAFORM_CLI: Cli = {
  dialect: 'go',
  flags: {
    switch: `--json --raw --no-color --recursive --check --diff --write --list --dry-run --all --non-interactive
      --terragrunt-non-interactive`,
    text: '--var --target --replace --parallelism --lock-timeout --type --id --platform',
    folder: '--chdir --working-dir --terragrunt-working-dir',
    use: '--var-file --state --backend-config --plan',
    write: '--out --generate-config-out --state-out --backup --junit-xml',
    unknown: `--from-module --plugin-dir --tf-path --terragrunt-tfpath --source --terragrunt-source
      --auth-provider-cmd`,
  },
  commands: {
    inert: 'version|fmt',
    read: `show|output, providers $, state list|show, workspace list|show, metadata functions, modules,
      output * --json|--raw, state rm|mv --dry-run`,
    // Providers and data sources are code that the project names.
    develop: 'plan|validate|graph, providers schema, run plan|validate $, hclfmt|hclvalidate, hcl fmt|validate',
    restore: 'init|get, providers lock|mirror',
    change: `import|refresh|taint|untaint|force-unlock|login|logout|test, state mv|replace-provider,
      workspace new|select, init --migrate-state|--force-copy|--reconfigure|--upgrade`,
    sensitive: 'console, state pull, show|output --json, show|output|plan --show-sensitive',
    destroy: 'state rm|push, workspace delete',
    deploy: 'apply|destroy|apply-all|destroy-all',
  },
  subcommands: {
    fmt: FORMAT,
    output: { also: namedOutput },
    show: { operands: ['use'] },
    'providers mirror': { operands: ['edit'] },
  },
};

const TERRAGRUNT: Cli = {
  ...TERRAFORM_CLI,
  // Its settings can run commands, whatever is asked of it.
  also: ({ command }) => void command.runsProjectCode(),
  commands: { ...TERRAFORM_CLI.commands, deploy: `${TERRAFORM_CLI.commands.deploy}, run|stack ** apply|destroy` },
  subcommands: { ...TERRAFORM_CLI.subcommands, 'run-all': { handsOver: TERRAFORM_CLI } },
};

export const TERRAFORM: readonly Program[] = [
  program('terraform tofu tflocal', TERRAFORM_CLI, {
    allow: [
      'terraform -chdir=infra plan -var-file=prod.tfvars -out=plan.bin',
      'terraform plan -destroy',
      'terraform init -backend=false',
      'terraform fmt -recursive',
      'terraform output -raw bucket_name',
      'terraform apply -help',
      'terraform -help destroy',
      'terraform state rm -dry-run aws_instance.web',
      'tofu state list',
    ],
    pass: [
      'terraform state pull',
      'terraform output -json',
      'terraform workspace select list',
      'terraform -chdir=/opt/x plan',
    ],
    ask: [
      'terraform -chdir=infra destroy -auto-approve',
      'terraform apply plan',
      'terraform state rm aws_instance.web',
      'terraform output -raw db_password',
      'terraform plan --out ~/.bashrc',
    ],
  }),
  program('terragrunt', TERRAGRUNT, {
    allow: ['terragrunt run-all plan'],
    ask: ['terragrunt run-all destroy', 'terragrunt run --all -- apply'],
  }),
];
