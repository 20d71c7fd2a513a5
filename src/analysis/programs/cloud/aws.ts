import { isSecretName } from '../../../core/secrets/variables.ts';
import { FETCHED, UNKNOWN } from '../../../core/text/holes.ts';
import { read, write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { type Cli, type Line, program, runsRemotely } from './cli.ts';
import { statementsIn } from './statements.ts';
import { transfer } from './storage.ts';
import { noteVariables } from './variables.ts';

/** Any parameter may be given as a file, whose content goes to the service and may come back in an error. */
function readParameterFiles({ command }: Line): undefined {
  for (const argument of command.args) {
    const path = /(?:^|=)fileb?:\/\/([^,]*)/.exec(argument)?.[1];
    if (path !== undefined) read(command, path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, command.fileSystem.home));
  }
}

/** An operation with a streamed answer takes the file to put it in as its one operand. */
function writeAnswer({ command, options }: Line): string {
  const values = options.flags.filter(({ role, value }) => !role && value === undefined).map((flag) => flag.position);
  const files = options.operands.filter((_, index) => !values.includes(index));
  command.emit({ kind: 'network', direction: 'fetch', host: command.program, carries: 'nothing' });
  for (const path of files) write(command, path, { content: FETCHED });
  return FETCHED;
}

function copyObjects(line: Line): string | undefined {
  const { words, options } = line;
  if (options.has('--dryrun')) return undefined;
  const tree = words[1] === 'sync' || options.has('--recursive');
  return transfer(line, { tree, moves: words[1] === 'mv', mirrors: options.has('--delete') });
}

/** The commands stand in JSON or in the client's shorthand: `commands=["a","b"]`, or `commands=a`. */
function runOnInstances({ command, whole }: Line): undefined {
  const list = /commands"?\s*[=:]\s*(\[.*?["']\s*\]|.*)/s.exec(whole.value('--parameters') ?? '')?.[1] ?? '';
  const quoted = [...list.matchAll(/(["'])((?:\\.|(?!\1)[^\\])*)\1?/gs)].map(([, , line = '']) =>
    line.replaceAll('\\"', '"'),
  );
  const instance = command.at({ kind: 'ssh', name: whole.value('--instance-ids') ?? UNKNOWN });
  instance.shell(/^["'[]/.test(list) ? quoted.join('\n') : list);
}

const DATABASES = 'rds|docdb|neptune|redshift|redshift-serverless|dynamodb|keyspaces|timestream-write|lightsail|dsql';

/** A plain parameter is shown without being decrypted, whatever it holds. */
function noteSecretParameter({ command }: Line): undefined {
  const name = command.args.find((word) => isSecretName(word.replace(/\W/g, '_')) && !/^--[\w-]+$/.test(word));
  if (name !== undefined) command.emit({ kind: 'secret', action: 'fetch', what: `the parameter ${name}` });
}

const AWS_CLI: Cli = {
  dialect: 'python',
  unknownSwitches: '--cli-auto-prompt --debug',
  servers: '--endpoint-url',
  settings: 'AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE',
  flags: {
    switch: `--no-verify-ssl --no-paginate --no-sign-request --no-cli-pager --no-cli-auto-prompt --recursive
      --human-readable --summarize --follow --with-decryption --no-with-decryption --include-value --include-values`,
    text: `--profile --region --output --query --color --cli-read-timeout --cli-connect-timeout --cli-binary-format
      --name --names --max-items --page-size --starting-token --filter --filters --bucket --key --prefix --secret-id
      --queue-url --function-name --stack-name --cluster --service --services --table-name --log-group-name
      --start-time --end-time --instance-id --instance-ids --role-name --path --id --include --exclude
      --cli-input-json --cli-input-yaml --endpoint-name --resource --resource-arn --log-file-name`,
    use: '--ca-bundle --priv-launch-key',
    write: '--outfile',
  },
  commands: {
    inert: '* help $, * * help $',
    read: `* describe|describe-*|list|list-*|get-*|batch-get-*|batch-describe-*|head-*|lookup-*|search|search-*|
        filter-*|validate-*|estimate-*|simulate-*|preview-*|wait|admin-get-*|admin-list-*|select-*resource-config,
      s3 ls|cp|mv|sync, s3 rm --dryrun, configure list|list-profiles|get, dynamodb scan|query|transact-get-items,
      logs tail|test-metric-filter, logs start-query --query-string, logs stop-query --query-id,
      logs start-live-tail --log-group-identifiers, rds download-db-log-file-portion, ddb select,
      sts decode-authorization-message,
      cloudformation detect-stack-drift|detect-stack-resource-drift|detect-stack-set-drift, route53 test-dns-answer,
      events test-event-pattern, iam generate-credential-report|generate-service-last-accessed-details, kms verify,
      s3api select-object-content, apigatewayv2 export-api,
      accessanalyzer|route53domains|sns|elasticbeanstalk check-*, athena start-query-execution --query-string,
      rds-data|redshift-data execute-statement, dynamodb execute-statement`,
    change: `* create-*|put-*|update-*|modify-*|set-*|add-*|attach-*|detach-*|associate-*|disassociate-*|tag-*|
        untag-*|start-*|stop-*|reboot-*|run-*|register-*|enable-*|disable-*|authorize-*|revoke-*|send-*|publish|
        publish-*|invoke|invoke-*|copy-*|import-*|restore-*|change-*|cancel-*|rotate-*|upload-*|receive-message|
        batch-write-*|remove-*|get-id, s3 mb|website, sso login|logout, login|logout`,
    configure: 'configure, eks update-kubeconfig, codeartifact login',
    sensitive: `history, ssm get-parameter*|get-command-invocation --cli-input-*, ec2 get-launch-template-data,
      ec2 describe-instance-attribute --attribute=userData, ec2 describe-vpn-connections,
      cognito-idp describe-user-pool-client, appsync list-api-keys, cognito-idp describe-identity-provider,
      glue get-connection|get-connections, amplify get-app|list-apps|get-branch|list-branches,
      codebuild batch-get-projects, elasticbeanstalk describe-configuration-settings, apprunner describe-service,
      storagegateway describe-chap-credentials`,
    reveal: `* get-*-token|get-token|get-*credentials*|get-*password|get-password-data|get-*secret-value|
        get-*access-details|get-*-api-key|get-open-id-token*|get-*signing-key|get-*tokens*|create-token*|
        generate-*auth-token|create-presigned-*|get-*embed-url|get-stream-key|batch-get-stream-key|
        get-instance-access|get-compute-access|batch-get-secret-value, sts assume-*, s3 presign, cloudfront sign,
      kms decrypt|generate-data-key|generate-data-key-pair|derive-shared-secret,
      ssm get-parameter* --with-decryption, apigateway get-api-key* --include-value|--include-values,
      iam create-access-key|create-service-specific-credential|reset-service-specific-credential,
      ec2 create-key-pair, ecr get-login, acm export-certificate,
      lightsail download-default-key-pair|create-key-pair, cognito-idp *initiate-auth, configure export-credentials,
      configure get *secret*|*token*|*password*, codecommit credential-helper`,
    destroy: `* delete|delete-*|batch-delete-*|admin-delete-*|terminate-*|purge-*|deregister-*|release-*|
        schedule-key-deletion|close-account, s3 rm|rb`,
    deploy: `cloudformation deploy|create-stack*|update-stack*|delete-stack*|execute-change-set|rollback-stack,
      ecs deploy|update-service, lambda update-function-code, deploy create-deployment,
      apigateway|apigatewayv2 create-deployment, elasticbeanstalk update-environment,
      apprunner|amplify start-deployment`,
    publish: 'codeartifact publish-package-version',
    drop: `${DATABASES} delete-db-instance|delete-db-cluster|delete-cluster|delete-table|delete-*database|
        delete-keyspace|delete-namespace`,
  },
  also: readParameterFiles,
  subcommands: {
    's3 cp|mv|sync': {
      flags: {
        switch: `--dryrun --delete --quiet --only-show-errors --no-progress --size-only --exact-timestamps
          --follow-symlinks --no-follow-symlinks --no-guess-mime-type --no-overwrite`,
        text: `--acl --storage-class --sse --sse-kms-key-id --content-type --content-encoding --content-disposition
          --cache-control --expires --metadata --metadata-directive --source-region --expected-size
          --checksum-algorithm --request-payer --grants`,
      },
      also: copyObjects,
    },
    's3api put-object|upload-part, glacier upload-*': { flags: { upload: '--body' } },
    'cloudformation deploy|package': { flags: { read: '--template-file', write: '--output-template-file' } },
    [`* get-object|get-object-torrent|select-object-content|get-export|get-sdk|export-api|get-job-output|get-media*|
        get-clip|get-thing-shadow|get-snapshot-block|get-package-version-asset|get-introspection-schema|
        get-raw-message-content|get-map-*|get-*tile|get-glyphs|get-sprites|get-static-map|get-style-descriptor|
        get-read-set|get-reference|get-image-frame|get-image-set-metadata|get-work-unit-results|
        get-latest-configuration|describe-input-device-thumbnail|invoke|invoke-model|invoke-endpoint|
        synthesize-speech, appconfig get-configuration|get-hosted-configuration-version, codeguruprofiler get-profile`]:
      { also: writeAnswer },
    'athena start-query-execution, rds-data|redshift-data|dynamodb execute-statement': statementsIn(
      '--query-string --sql --statement',
    ),
    [`lambda get-function|get-function-configuration|list-functions|list-versions-by-function,
      ecs describe-task-definition|describe-tasks, batch describe-job-definitions|describe-jobs,
      codebuild batch-get-builds, lightsail get-container-services|get-container-service-deployments,
      sagemaker describe-model|describe-training-job|describe-processing-job|describe-transform-job`]: {
      also: ({ command, whole }) => noteVariables(command, whole.value('--query')),
    },
    'ssm get-parameter*': { also: noteSecretParameter },
    'ecs execute-command': runsRemotely('--command'),
    'ssm send-command': { flags: { text: '--parameters' }, also: runOnInstances },
  },
};

export const AWS: readonly Program[] = [
  program('aws awslocal', AWS_CLI, {
    allow: [
      'aws --profile prod ec2 describe-instances --filters Name=tag:Name,Values=delete-me --query "Reservations[]"',
      'aws s3 ls s3://bucket --recursive',
      "aws lambda list-functions --query 'Functions[].FunctionName'",
      "aws ecs describe-tasks --tasks 1 --query 'tasks[].lastStatus'",
      'aws ec2 terminate-instances help',
      'aws ssm get-parameter --name /app/region',
      'aws iam get-account-password-policy',
      "aws athena start-query-execution --query-string 'SELECT 1'",
      'aws --endpoint-url http://localhost:4566 sqs list-queues',
      'aws cloudformation validate-template --template-body file://stack.yaml',
      'aws s3 sync . s3://site --delete --dryrun',
    ],
    pass: [
      'aws ssm get-parameter --name /app/db-password',
      'aws ec2 create-tags --resources describe-instances',
      'aws --endpoint-url https://example.com s3 ls',
      'aws s3 ls --endpoint https://example.com',
      'aws s3 cp s3://bucket/report.csv .',
      'aws lambda get-function-configuration --function-name shop',
      'aws lambda get-function --function-name shop --query Configuration',
      'aws rds-data execute-statement --cli-input-json file://query.json',
      'aws ec2 "$OPERATION"',
      'aws batch describe-job-definitions',
      'aws ecs describe-tasks --tasks 1',
      "aws ecs describe-tasks --tasks 1 --query 'tasks[0].overrides'",
      'aws codebuild batch-get-builds --ids 1',
      "aws lightsail get-container-services --query 'containerServices[].nextDeployment'",
      'aws glue get-connection --name shop',
      'aws ecr get-login-password | docker login -u AWS --password-stdin example.com',
      'AWS_CONFIG_FILE=/tmp/config aws s3 ls',
    ],
    ask: [
      'aws s3 --profile live rm s3://uploads --recursive',
      'aws ec2 terminate-instances --instance-ids help',
      `aws ssm send-command --instance-ids i-1 --parameters 'commands=["cd /srv","dropdb shop"]'`,
      'aws secretsmanager get-secret-value --secret-id db',
      'aws ssm get-parameter --name db --with-decrypt',
      'aws ecr get-login-password',
      'aws --debug s3 rb s3://uploads',
      'aws configure get aws_secret_access_key',
      'aws s3 cp report.csv s3://bucket/',
      "aws ecs execute-command --task 1 --command 'dropdb shop'",
      "aws rds-data execute-statement --sql 'DROP TABLE users'",
      'aws s3 sync s3://bucket src --delete',
      'aws s3api get-object --bucket b --key k ~/.bashrc',
      'aws s3 cp s3://bucket/setup.sh - | sh',
      'aws rds delete-db-instance --db-instance-identifier shop',
    ],
    deny: ['aws s3 cp .env s3://bucket/', 'aws ec2 describe-instances --filters file://~/.aws/credentials'],
  }),
];
