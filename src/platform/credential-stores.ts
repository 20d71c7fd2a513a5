import { join } from 'node:path';
import { attempt, inspect, namesIn } from './files.ts';

/** Relative to the system's folder for application settings, whichever that is. */
const IN_SETTINGS = [
  '.wrangler/config',
  'com.vercel.cli/auth.json',
  'doctl/config.yaml',
  'helm/registry/config.json',
  'netlify/config.json',
  'pypoetry/auth.toml',
  'rclone/rclone.conf',
  'sops/age',
  'uv/credentials',
];

/** Relative to the home folder. */
const CREDENTIAL_STORES = [
  '.aws/credentials',
  '.aws/sso',
  '.azure',
  '.cargo/credentials.toml',
  '.claude/.credentials.json',
  '.codex/auth.json',
  '.config/gcloud',
  '.config/gh/hosts.yml',
  '.docker/config.json',
  '.git-credentials',
  '.gnupg/private-keys-v1.d',
  '.kube/config',
  '.local/share/keyrings',
  '.netrc',
  '.npmrc',
  '.password-store',
  '.pgpass',
  '.pypirc',
  '.terraform.d/credentials.tfrc.json',
  '.vault-token',
  'Library/Keychains',
  ...['.config', '.local/share', 'Library/Application Support', 'Library/Preferences'].flatMap((folder) =>
    IN_SETTINGS.map((path) => `${folder}/${path}`),
  ),
];
const NOT_A_KEY = /\.pub$|^(?:config|known_hosts|authorized_keys|agent$)/;

/** The well-known stores that exist, as a person would write them. None is opened. */
export function credentialStores(home: string, workspace: string): string[] {
  const hasKeys = attempt(() => namesIn(join(home, '.ssh')))?.some((name) => !NOT_A_KEY.test(name));
  return [
    ...(hasKeys ? ['~/.ssh'] : []),
    ...CREDENTIAL_STORES.filter((path) => inspect(join(home, path))).map((path) => `~/${path}`),
    ...(inspect(join(workspace, '.env')) ? ['./.env'] : []),
  ];
}
