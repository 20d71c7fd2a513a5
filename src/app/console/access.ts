import { randomBytes } from 'node:crypto';
import { isSameSecret } from '../../platform/same-secret.ts';

/**
 * Who may use the console. A link ends up in the terminal's scrollback and the browser's history, so its code works
 * once: the page trades it for a token, which exists only in the memory of the browser and of this process.
 */
export interface Access {
  /** A code that replaces any unused one. */
  newCode(): string;
  /** Spends the code and gives a token that replaces any earlier one; `undefined` for a wrong code. */
  redeem(code: string): string | undefined;
  admits(token: string): boolean;
}

const SECRET_BYTES = 24;

export function createAccess(): Access {
  let code: string | undefined;
  let token: string | undefined;
  return {
    newCode() {
      code = newSecret();
      return code;
    },
    redeem(given) {
      if (!matches(given, code)) return undefined;
      [code, token] = [undefined, newSecret()];
      return token;
    },
    admits: (given) => matches(given, token),
  };
}

function newSecret(): string {
  return randomBytes(SECRET_BYTES).toString('hex');
}

function matches(given: string, secret: string | undefined): boolean {
  return secret !== undefined && isSameSecret(given, secret);
}
