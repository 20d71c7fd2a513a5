import type { ProgramTable } from '../../../core/program.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import type { Examples, Program } from '../program.ts';
import { applyTable } from '../table.ts';

/** A program of which only the commands that print a secret are described. */
function revealing(names: string, reveal: readonly string[], examples: Examples, text = ''): Program {
  const table: ProgramTable = { names: names.split(' '), commands: { reveal }, flags: { text } };
  return {
    names: table.names,
    handler(command) {
      noteOpaqueArguments(command);
      return applyTable(command, table);
    },
    examples,
  };
}

/** Keyrings, password managers and the programs that get a token for another. See also `credential-protocols.ts`. */
export const CREDENTIAL_HELPERS: readonly Program[] = [
  revealing(
    'aws-iam-authenticator',
    ['token'],
    { pass: ['aws-iam-authenticator verify -t x'], ask: ['aws-iam-authenticator -i shop token'] },
    '-i --cluster-id -c --config',
  ),
  revealing('kubelogin kubectl-oidc_login', ['get-token'], {
    pass: ['kubelogin convert-kubeconfig'],
    ask: ['kubelogin get-token --server-id a'],
  }),
  revealing(
    'aws_signing_helper aws-sso-util aws-sso granted saml2aws okta-aws-cli',
    ['credential-process|process|eval|script', 'login|web --credential-process'],
    { pass: ['saml2aws login'], ask: ['granted credential-process --profile a', 'saml2aws script'] },
    '-a --idp-account',
  ),
  revealing('oauth2l', ['fetch|header'], { ask: ['oauth2l fetch --scope cloud-platform'] }),
  revealing('crane gcrane', ['auth get|token'], { pass: ['crane ls a'], ask: ['crane auth get ghcr.io'] }),
  revealing('hf huggingface-cli', ['auth token'], { pass: ['hf auth whoami'], ask: ['hf auth token'] }),
  revealing(
    'keyring',
    ['get'],
    { pass: ['keyring set a b'], ask: ['keyring get a b', 'keyring --mode creds get a'] },
    '-b --keyring-backend -p --keyring-path --mode --output',
  ),
  revealing('keyctl', ['print|pipe|read'], { pass: ['keyctl show'], ask: ['keyctl pipe 123'] }),
  revealing('kwallet-query', ['-r|--read-password'], { ask: ['kwallet-query -r shop kdewallet'] }),
  revealing('systemd-creds', ['cat|decrypt'], { pass: ['systemd-creds list'], ask: ['systemd-creds decrypt a.cred'] }),
  revealing('keepassxc-cli', ['export|attachment-export', 'show -s|--show-protected|-a|--attributes|-t|--totp|--all'], {
    ask: ['keepassxc-cli show -s a.kdbx shop'],
  }),
  revealing('lpass', ['show|export'], { pass: ['lpass status'], ask: ['lpass show --password shop'] }),
  revealing('rbw', ['get|code|totp|history'], { pass: ['rbw sync'], ask: ['rbw get shop'] }),
  revealing('dcli', ['read|inject|password|p|note|n|secret|otp'], { ask: ['dcli read dl://shop/password'] }),
  revealing('ykman', ['oath accounts code'], { pass: ['ykman list'], ask: ['ykman oath accounts code shop'] }),
];
