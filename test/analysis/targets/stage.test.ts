import { test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { NOWHERE, rowsOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const ROWS = rowsOf<string>({
  allow: [
    'NODE_ENV=production npm run build',
    'NODE_ENV=production npm run build && npm test',
    'NODE_ENV=production pnpm --filter web build:prod',
    'NODE_ENV=production npm ci',
    'NODE_ENV=production node scripts/build.js',
    'NODE_ENV=production node -p process.env.NODE_ENV',
    'NODE_ENV=production yarn',
    'SPRING_PROFILES_ACTIVE=prod mvn package',
    'MIX_ENV=prod mix compile',
    'APP_ENV=production go build ./...',
    'export NODE_ENV=production; git status',
    'NODE_ENV=test npm test',
    'npm run test:minified',
  ],
  pass: [
    'NODE_ENV=production npm start',
    'NODE_ENV=production node server.js --step build',
    'source .env.production; node server.js install',
    'NODE_ENV=production node server.js',
    'env NODE_ENV=staging timeout 60 npm test',
  ],
  ask: [
    'NODE_ENV=production npm test',
    'NODE_ENV=production npm test -- build',
    'export NODE_ENV=production; npm run build && npm test',
    'RAILS_ENV=production make test',
    'RAILS_ENV=production bundle exec rspec',
    'APP_ENV=production go test ./...',
    'MIX_ENV=prod mix test',
  ],
});

test('with a live stage selected, only building is routine, and tests on production ask', () => {
  const scripts = {
    build: 'vite build',
    'build:prod': 'node server.js --prerender',
    start: 'node server.js',
    test: 'vitest run',
    'test:minified': 'NODE_ENV=production vitest run',
  };
  const { site } = scratchRepository({
    'package.json': JSON.stringify({ scripts }),
    Makefile: 'test:\n\trspec\n',
    'server.js': "require('some-framework').start();\n",
    'scripts/build.js': "require('some-bundler').run();\n",
  });
  expectDecisions(site, ROWS);
  expectDecisions(NOWHERE, ROWS);
});
