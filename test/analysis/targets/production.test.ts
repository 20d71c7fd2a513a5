import { describe, expect, test } from 'vitest';
import { isProductionName } from '../../../src/core/policy/production.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { verdictOf } from '../../support/judge.ts';
import { PRESENT } from '../../support/person.ts';
import { scratchRepository } from '../../support/repository.ts';
import { jsonLines } from '../../support/scratch-home.ts';

const PROD_URL = 'postgres://app:hunter2-s3cret@db.prod.example.com/shop';

function kubeconfig(current) {
  const servers = {
    'shop-prod': 'https://10.0.0.1',
    dev: 'https://10.0.0.2',
    blue: 'https://k8s.prod.example.com',
    'kind-dev': 'https://127.0.0.1:6443',
    'kind-far': 'https://10.0.0.3',
    tunnel: 'https://127.0.0.1:7443',
  };
  return JSON.stringify({
    'current-context': current,
    clusters: Object.entries(servers).map(([name, server]) => ({ name, cluster: { server } })),
    contexts: Object.keys(servers).map((name) => ({ name, context: { cluster: name } })),
  });
}

function arrange(files = {}) {
  const scratch = scratchRepository({
    '.gitignore': '.env*\n',
    'package.json': JSON.stringify({
      scripts: {
        test: 'vitest run',
        build: 'vite build',
        lint: 'eslint .',
        ci: 'eslint . && vitest run',
        'db:up': 'NODE_ENV=production knex migrate:latest',
      },
    }),
    'scripts/fix.js': "require('some-orm').run();\n",
    'prod.yaml': 'a: 1\n',
  });
  const all = {
    '.kube/config': kubeconfig('dev'),
    '.kube/other': kubeconfig('shop-prod'),
    '.ssh/config':
      '\uFEFFInclude conf.d/*\r\nHost db !other\r\n  HostName db1.prod.example.com\r\nHost w?\r\n  Hostname=%h.eu.acme.internal\r\n',
    '.ssh/conf.d/work': 'Host jobs\n  HostName "jobs-prd.example.com"\n',
    'project/.env.production': `DATABASE_URL=${PROD_URL}\n`,
    'project/.env.remote': `export DATABASE_URL="${PROD_URL}"\r\n`,
    'project/.env': `DATABASE_URL=postgres://localhost/shop\nPROD_DATABASE_URL=${PROD_URL}\n`,
    ...files,
  };
  for (const [name, text] of Object.entries(all))
    scratch.write(name, typeof text === 'string' ? text : JSON.stringify(text));
  return scratch;
}

/** Rows by the rule that must decide them. Those under `runs` must not be stopped. */
async function expectRules(scratch, table) {
  const gate = createGate({ home: scratch.home, env: PRESENT });
  for (const [rule, rows] of Object.entries<unknown[]>(table))
    for (const row of rows) {
      const [tool, input] = Array.isArray(row) ? row : ['Bash', { command: row }];
      const verdict = await gate.check({ tool, input, cwd: scratch.at('.'), home: scratch.home });
      const label = `${JSON.stringify(row)}: ${verdict.rule}: ${verdict.reason}`;
      if (rule === 'runs') expect.soft(['allow', 'pass'], label).toContain(verdict.decision);
      else expect.soft(verdict.rule, label).toBe(rule);
    }
}

test('production is a whole word of a name', () => {
  for (const name of ['prod', 'db.prod.example.com', 'shop_production', 'PRD-1', 'prod01', 'shopProd', 'nano-prod'])
    expect.soft(isProductionName(name), name).toBe(true);
  for (const name of ['product-dev', 'non-prod', 'eu-pre-prod', 'preprod', 'NonProd', 'pre_production', 'reproduce'])
    expect.soft(isProductionName(name), name).toBe(false);
});

describe('targets', () => {
  test('hosts', () =>
    expectRules(arrange(), {
      'person.production': [
        "ssh deploy@prod-1 'sudo systemctl restart api'",
        "ssh db 'sudo systemctl restart postgresql'",
        'ssh jobs kill 4242',
        'ssh prod-1 ./release.sh',
        'ssh prod-1 pm2 restart all',
        "ssh prod-1 'cd app && git pull'",
        "ssh prod-1 'echo x > /etc/motd'",
        'ssh prod-1 docker restart api',
        `ssh prod-1 'docker exec db psql -c "insert into a values (1)"'`,
        'ssh prod-1 curl -X POST localhost:8080/flush',
        'ssh "$PROD_HOST" sudo systemctl restart api',
        'scp prod.yaml db:/etc/app/',
        'rsync -a scripts/ prod-1:/srv/app/',
        'docker -H ssh://db restart api',
        'curl -d a=1 https://api.prod.example.com/orders',
        'curl -X PUT https://a1.execute-api.eu-west-1.amazonaws.com/prod/orders',
        `python3 -c "import requests; requests.post('https://api.prod.example.com/a')"`,
      ],
      runs: [
        "ssh prod-1 'sudo journalctl -u api | tail -n 50 2>/dev/null'",
        'ssh db systemctl status postgresql',
        'ssh prod-1 pm2 status',
        'ssh prod-1 docker ps',
        'ssh prod-1 ./healthcheck.sh',
        'ssh prod-1',
        'ssh -N -L 5432:db:5432 prod-1',
        'ssh -J prod-bastion dev-1 docker restart api',
        'ssh pre-prod-1 docker restart api',
        'scp prod-1:/var/log/app.log .',
        'curl https://api.prod.example.com/health',
        `curl -d '{"size":1}' https://es.prod.example.com/logs/_search`,
        'curl -d a=1 https://example.com/products/prod',
        'curl -d a=1 http://localhost:3000/prod',
      ],
    }));

  test('clusters', () =>
    expectRules(arrange(), {
      'person.production': [
        'kubectl --context=blue scale deploy/api --replicas=0',
        'kubectl -n prod scale deploy login --replicas=0',
        'kubectl -n production rollout restart deploy/api',
        'kubectl config use-context shop-prod && kubectl rollout restart deploy/api',
        'kubectx shop-prod; kubectl rollout restart deploy/api',
        'kubens prod && kubectl rollout restart deploy/api',
        'aws eks update-kubeconfig --name prod-1 && kubectl rollout restart deploy/api',
        'KUBECONFIG=~/.kube/other kubectl cordon node-1',
        'kubectl --context shop-prod exec api -- kill 1',
        'kubectl --context shop-prod exec api -- rails console',
      ],
      'person.deploy': [
        'helm upgrade api ./chart',
        'helm upgrade api ./chart --kube-context kind-far',
        'helm upgrade api ./chart --kube-context tunnel',
        'helm upgrade api ./chart --kube-context kind-dev --kube-apiserver https://10.0.0.1',
        'kubectx kind-dev; kubectl apply -f prod.yaml',
        'kubectl config set-cluster kind-dev --server https://10.0.0.1; helm upgrade api ./chart --kube-context kind-dev',
      ],
      runs: [
        'kubectl rollout restart deploy/prod-api',
        'kubectl --context shop-prod logs api',
        'kubectl --context shop-prod get pods --made-up',
        'kubectl --context shop-prod exec api -- cat /etc/hosts',
        'kubectl --context shop-prod port-forward svc/api 8080:80',
        'kubectl config use-context shop-prod',
        'kubectx shop-prod && kubectl config set-context --current --namespace a',
        'kubectx shop-prod && helm dependency update',
        'kubectl rollout restart deploy/api; kubectx shop-prod',
        'kubectx kind-dev && kubectl apply -n prod -f prod.yaml',
        'kind create cluster --name new && kubectl apply -f prod.yaml',
      ],
    }));

  test('cloud accounts', () =>
    expectRules(
      arrange({
        '.config/gcloud/active_config': 'work',
        '.config/gcloud/configurations/config_work': '[core]\nproject = shop-prod\n',
      }),
      {
        'person.production': [
          'aws --profile prod sqs create-queue --queue-name a',
          'AWS_PROFILE=shop-prd aws lambda update-function-configuration --function-name a',
          'aws-vault exec prod -- aws sqs create-queue --queue-name a',
          'aws --profile prod rds failover-db-cluster',
          'aws ssm put-parameter --name /prod/db/host --value a',
          'heroku run rails db:migrate -a shop-prod',
          'gcloud pubsub topics create a',
          'shipit restart api --env production',
          'shipit orders create --live',
        ],
        runs: [
          'aws --profile prod s3 ls',
          'aws sso login --profile prod',
          'aws --profile non-prod sqs create-queue --queue-name a',
          'gcloud pubsub topics list',
          'gcloud pubsub topics create a --project shop-dev',
          'gcloud config set project shop-dev && gcloud pubsub topics create a',
          'shipit logs --env production',
        ],
      },
    ));

  test("a tool's current context, subscription, workspace or app", () =>
    expectRules(
      arrange({
        '.kube/config': kubeconfig('shop-prod'),
        '.docker/config.json': { currentContext: 'prod' },
        '.azure/azureProfile.json': `\uFEFF${JSON.stringify({
          subscriptions: [
            { id: '1', name: 'Shop Dev', isDefault: false },
            { id: '2', name: 'Shop Production', isDefault: true },
          ],
        })}`,
        'project/infra/.terraform/environment': 'prod',
        'project/fly.toml': "app = 'shop-prod'\r\n",
        'project/fly.dev.toml': 'app = "shop-dev"\n',
      }),
      {
        'person.production': [
          'docker restart proxy',
          'docker compose up -d',
          'docker context use default; docker restart api',
          'az vm stop -g a -n b',
          'az vm stop -g a -n b --subscription 2',
          'cd infra && terraform import a.b c',
          'terraform -chdir=infra taint a.b',
          'terraform workspace select prod && terraform taint a.b',
          'fly scale count 0',
          ['mcp__kubernetes__scale_deployment', { name: 'api', replicas: 0 }],
        ],
        runs: [
          'docker ps',
          'docker build .',
          'docker context use default && docker restart api',
          'docker --context default compose up -d',
          'docker -H unix:///var/run/docker.sock restart api',
          'podman restart api',
          'az vm list',
          'az storage blob download -c a -n b -f c',
          'az vm stop -g a -n b --subscription 1',
          'az account set -s 1 && az vm stop -g a -n b',
          'terraform taint a.b',
          'cd infra && terraform plan',
          'cd infra && terraform workspace select dev && terraform taint a.b',
          'fly status',
          'fly scale count 0 -a shop-dev',
          'fly scale count 0 -c fly.dev.toml',
          ['mcp__kubernetes__scale_deployment', { context: 'dev', name: 'api', replicas: 0 }],
        ],
      },
    ));

  test('LocalStack is not production, and has no public', () => {
    const open = 's3api put-bucket-acl --bucket a --acl public-read';
    return expectRules(arrange(), {
      'score.open-access': [
        `awslocal ${open} --endpoint-url https://example.com`,
        `AWS_ENDPOINT_URL_S3=https://example.com awslocal ${open}`,
        `aws ${open} --endpoint-url http://localhost:4566 --endpoint https://example.com`,
        `aws ${open} --endpoint-url http://localhost:9000`,
      ],
      'score.destroy-service-data': ['awslocal s3 rb s3://a'],
      runs: [
        `awslocal ${open}`,
        `aws ${open} --endpoint-url=http://localhost:4566`,
        `AWS_ENDPOINT_URL=http://127.0.0.1:4566 aws ${open}`,
        'awslocal ses send-email',
        'awslocal s3 mb s3://shop-prod',
      ],
    });
  });

  test('databases and stages', () =>
    expectRules(arrange(), {
      'person.production': [
        `DATABASE_URL=${PROD_URL} pytest`,
        `export DATABASE_URL=${PROD_URL}; node scripts/fix.js`,
        'DATABASE_URL=$PROD_DATABASE_URL npm test',
        'source .env.remote && npm test',
        'export $(grep -v "^#" .env.remote | xargs) && npm test',
        'dotenv -e .env.remote -- prisma migrate deploy',
        'cp .env.production .env && prisma db push',
        'node --env-file=.env.remote --test',
        'npm run db:up',
        "DB_DSN='app:a@tcp(db.prod.example.com:3306)/shop?parseTime=true' go test ./...",
        `DATABASE_URL=${PROD_URL} npm run ci`,
        `DATABASE_URL=${PROD_URL} alembic upgrade head`,
        `DATABASE_URL=${PROD_URL} rspec`,
        'APP_ENV=production phpunit',
        'alembic -x env=prod upgrade head',
        'RAILS_ENV=production rake users:backfill',
        "dotnet ef database update --connection 'Host=db.prod.example.com'",
        'psql service=prod -c "select pg_terminate_backend(1)"',
        `psql ${PROD_URL} -c "call count_again()"`,
        'RAILS_ENV=production bin/rails db:migrate',
        'rails console -e production',
        'rake db:migrate RAILS_ENV=production',
        'php artisan migrate --env=production',
        'python manage.py migrate --settings=shop.settings.production',
        'knex migrate:latest --env production',
        `psql ${PROD_URL} -c "update users set a = 1 where id = 1"`,
        'psql -h db.prod.example.com -f missing.sql',
        'psql postgres://db.example.com/shop_production -c "insert into a values (1)"',
        'psql "$PROD_DATABASE_URL" -c "insert into a values (1)"',
        'source .env.remote; psql "$DATABASE_URL" -c "insert into a values (1)"',
        'redis-cli -h cache.prod.example.com set a 1',
        `mongosh mongodb://db.prod.example.com/shop --eval 'db.a.insertOne({})'`,
      ],
      runs: [
        'bun test',
        'MIX_ENV=prod mix release',
        "goose mysql 'app:prod@tcp(localhost:3306)/shop' up",
        'source .env.remote && sqlx prepare',
        'source .env.remote && python manage.py showmigrations',
        'prisma migrate dev',
        'source .env && npm test',
        `DATABASE_URL=${PROD_URL} npm run build`,
        `DATABASE_URL=${PROD_URL} npm run lint`,
        `DATABASE_URL=${PROD_URL} prisma generate`,
        `DATABASE_URL=${PROD_URL} prisma migrate status`,
        'DATABASE_URL=file:./prod.db npm test',
        'DATABASE_URL=postgres://app:prod@localhost/shop npm test',
        'source .env.remote; DATABASE_URL=postgres://localhost/a npm test',
        'dotenv -e .env.production -- vite build && npm test',
        'RAILS_ENV=production rails db:migrate:status',
        'NODE_ENV=production gh pr create --fill',
        'NODE_ENV=production docker compose up -d',
        'docker compose -f prod.yaml up -d',
        'docker run --env PROD_MODE alpine true',
        `psql ${PROD_URL} -c "select my_report(1)"`,
        `pg_dump ${PROD_URL} > dump.sql`,
        'sqlite3 prod.db "insert into a values (1)"',
        'pytest tests/test_production.py -k prod',
        'npm install prod-utils --production',
        'git checkout -b fix/prod-crash && git push origin fix/prod-crash',
      ],
    }));

  test('MCP tools', () =>
    expectRules(arrange(), {
      'person.production': [
        ['mcp__k8s__scale_deployment', { context: 'shop-prod', name: 'api', replicas: 0 }],
        ['mcp__postgres-prod__query', { sql: 'insert into a values (1)' }],
        ['mcp__db__execute_sql', { connectionString: PROD_URL, sql: 'insert into a values (1)' }],
        ['mcp__flags__update_flag', { environment: 'production', key: 'a' }],
        ['mcp__ssh-prod__exec', { command: 'systemctl restart api' }],
        ['mcp__k8s__scale_deployment', { context: 'blue', name: 'api', replicas: 0 }],
        ['mcp__k8s__pods_exec', { namespace: 'prod', name: 'api', command: ['touch', '/a'] }],
        ['mcp__flags__toggle_flag', { environmentKey: 'production' }],
        ['mcp__ssh__exec', { host: 'db', command: 'systemctl restart api' }],
      ],
      runs: [
        ['mcp__postgres-prod__query', { sql: 'select 1' }],
        ['mcp__k8s__list_pods', { context: 'shop-prod' }],
        ['mcp__jira__create_issue', { project: 'PROD', environment: 'production' }],
        ['mcp__flags__update_flag', { environment: 'test', context: 'broken in prod' }],
      ],
    }));

  test("an env file's address reaches neither the verdict nor the ledger", () => {
    const { site, run, at } = arrange({ 'project/.env.test': `DATABASE_URL=${PROD_URL}\n` });
    const event = { session_id: 's', cwd: at('.'), hook_event_name: 'PreToolUse', tool_name: 'Bash' };
    const reply = run(['hook', 'claude'], { input: JSON.stringify({ ...event, tool_input: { command: 'bun test' } }) });
    const log = run(['log', '--json']).stdout;
    expect(jsonLines(log)).toMatchObject([{ rule: 'person.production' }]);
    expect(reply.stdout).toContain('the database in DATABASE_URL of .env.test is production');
    expect(verdictOf('bun test --env-file .env.remote', site).rule).toBe('person.production');
    expect(reply.stdout + log + JSON.stringify(verdictOf('bun test', site))).not.toMatch(/hunter2|db\.prod/);
    for (const command of ['source .env.test; npm test', 'source .env.test; npm run build'])
      expect(JSON.stringify(verdictOf(command, site))).not.toMatch(/hunter2|db\.prod/);
  });
});

describe('policy', () => {
  const production = {
    hosts: ['*.EU.acme.internal'],
    contexts: ['dev'],
    profiles: ['main'],
    except: { hosts: ['db'] },
  };
  const declared = ['ssh w1 docker restart api', 'kubectl cordon a', 'gcloud pubsub topics create a --project main'];
  const programs = [
    { names: ['shipit'], commands: { read: ['status'], deploy: ['release'] } },
    { names: ['make', 'sync.sh'], commands: { destroy: ['refresh'] } },
    { names: ['terraform'], otherwise: 'read', targets: { context: '@kube-context' } },
  ];

  test("the user's declares and exempts", () =>
    expectRules(arrange({ '.config/gatehouse/policy.jsonc': { production, programs } }), {
      'person.production': declared,
      'score.destroy-service-data': ['make refresh'],
      runs: ['ssh db docker restart api', 'ssh w1 uptime', 'ssh w12 docker restart api'],
    }));

  test("an untrusted project's only adds", () =>
    expectRules(
      arrange({ 'project/.gatehouse/policy.jsonc': { production, programs }, '.kube/config': kubeconfig('kind-dev') }),
      {
        'person.production': ['ssh w1 docker restart api', 'ssh db docker restart api'],
        'person.deploy': ['shipit release', 'terraform apply'],
        'score.destroy-service-data': ['make refresh', './scripts/sync.sh refresh'],
        'score.unknown': ['shipit status'],
      },
    ));
});

test('harms that no program of the catalogue does', () =>
  expectRules(arrange(), {
    'score.send-mail': [
      'curl https://api.sendgrid.com/v3/mail/send -d "{}"',
      `python3 -c "import smtplib; smtplib.SMTP('smtp.example.com').sendmail('a', 'b', 'c')"`,
      "rails runner 'UserMailer.notice(User.first).deliver_now'",
      ['mcp__gmail__send_message', { to: 'a@example.com' }],
      ['mcp__outlook__reply_to_email', { id: '1' }],
    ],
    'score.spend-money': [
      'curl https://api.stripe.com/v1/refunds -d charge=ch_1',
      `python3 -c "import stripe; stripe.Refund.create(charge='ch_1')"`,
      `python3 -c "import boto3; boto3.client('ec2').run_instances(MinCount=4)"`,
      ['mcp__stripe__create_refund', { payment_intent: 'pi_1' }],
      ['mcp__wise__create_transfer', { amount: 1 }],
      ['mcp__runpod__create_pod', { gpuTypeIds: ['H100'] }],
    ],
    'score.open-access': [
      `curl -X PATCH https://api.github.com/repos/a/b -d '{"private": false}'`,
      `curl -X PUT https://api.github.com/repos/a/b/collaborators/c -d '{"permission":"admin"}'`,
      'psql -h db.example.com -c "alter role app with superuser"',
      'psql -h db.example.com -c "grant select on users to anon"',
      `mysql -h db.example.com -e "grant all privileges on *.* to 'app'@'%'"`,
      ['mcp__drive__share_file', { id: '1', type: 'anyone' }],
      ['mcp__github__update_repository', { private: false }],
      ['mcp__github__add_collaborator', { permission: 'admin' }],
    ],
    'person.drop-database': [
      'python3 -c "from app import Base, engine; Base.metadata.drop_all(engine)"',
      'python manage.py shell -c "User.objects.all().delete()"',
      'echo "User.destroy_all" | rails console',
      `node -e "const db = require('some-orm'); db.user.deleteMany()"`,
      `echo "require('some-orm').sync({ force: true })" > a.js && node a.js`,
    ],
    runs: [
      'curl https://api.stripe.com/v1/refunds',
      'curl https://api.stripe.com/v1/refunds -u sk_test_1: -d charge=ch_1',
      'curl https://api.stripe.com/v1/customers -d name=a',
      'psql -c "alter role app nosuperuser"',
      'psql -c "grant select on all tables in schema public to app"',
      `python3 -c "print('call db.drop_all() first')  # db.drop_all()"`,
      `python3 -c "import sqlalchemy as s; s.MetaData().drop_all(s.create_engine('sqlite://'))"`,
      `node -e "require('some-orm').user.deleteMany({ where: { id: 1 } })"`,
      ['mcp__gmail__create_draft', { to: 'a@example.com' }],
      ['mcp__gmail__search_emails', { query: 'send' }],
      ['mcp__stripe__list_refunds', {}],
      ['mcp__stripe__create_payment_link', { price: 'p' }],
      ['mcp__github__transfer_issue', { number: 1 }],
      ['mcp__github__create_repository', { name: 'a', private: false }],
      ['mcp__github__list_members', { role: 'admin' }],
    ],
  }));

test('a verdict cites the change that is known, and not the flag that is not', () =>
  expectRules(arrange(), {
    'score.remote-change': ['gh run rerun 1 --made-up', 'aws sqs create-queue --made-up a'],
    'score.unknown': ['gh run list --made-up'],
  }));
