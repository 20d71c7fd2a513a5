import { expect, test } from 'vitest';
import { certaintyOf, isPlainlySecret } from '../../../src/core/secrets/names.ts';

test.each([
  ['DB_PASSWORD DBPASS clientSecret --auth-token JWT_SECRET_V2 secret_key_base Pwd', 'sure', true],
  ['PROMPT_LAYER_API_KEY FB_PAGE_TOKEN', 'sure', true],
  ['STRIPE_KEY NEO4J_AUTH PASSWORD_SALT', 'sure', false],
  ['S3_KEY CONFIG_KEY key PWD', 'maybe', false],
  ['TOKEN_FILE TOKEN_EXPIRY nextPageToken --page-token eos_token cacheKey --s3-key', undefined, false],
  ['SSH_AUTH_SOCK GIT_CONFIG_KEY_0 GIT_ASKPASS TOKENIZERS_PARALLELISM OLDPWD XAUTHORITY', undefined, false],
])('%s: %s, and plainly secret: %s', (names, certainty, isPlain) => {
  for (const name of names.split(' '))
    expect([name, certaintyOf(name), isPlainlySecret(name)]).toEqual([name, certainty, isPlain]);
});
