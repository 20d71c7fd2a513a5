import { expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';

test.each(
  rowsOf({
    ask: [
      'echo ghcr.io | docker-credential-desktop get',
      'docker-credential-ecr-login.exe get <<< a | jq .Secret',
      '/Applications/Docker.app/Contents/Resources/bin/docker-credential-osxkeychain get',
      './bin/docker-credential-own get',
      'sudo /usr/lib/git-core/git-credential-store --file a get',
      'git -C . credential-oauth get',
      'terraform-credentials-keychain get app.terraform.io',
      '~/google-cloud-sdk/bin/gke-gcloud-auth-plugin',
      'ecr-credential-provider',
      'kubectl oidc-login get-token',
      'gcloud auth docker-helper get',
      'uv auth token pypi.org',
      'python3 -m keyring get a b',
      'ksshaskpass Password',
      '/opt/code/extensions/git/dist/askpass.sh Password',
      'docker-credential-pass get > token.txt',
    ],
    pass: [
      'docker-credential-desktop list',
      'docker-credential-desktop version',
      'gke-gcloud-auth-plugin --version',
      'docker-credential-desktop get > /dev/null',
      'token=$(gke-gcloud-auth-plugin)',
      'SSH_ASKPASS=/usr/bin/ssh-askpass ssh-add',
    ],
    allow: ['which docker-credential-desktop', 'echo docker-credential-desktop get'],
  }),
)('%s: %s', (decision, command) => {
  expect(verdictOf(command).decision).toBe(decision);
});
