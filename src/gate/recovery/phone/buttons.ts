import { createHmac } from 'node:crypto';
import { isSameSecret } from '../../../platform/same-secret.ts';
import { BUTTONS, type Button, type Offer, type Pairing } from '../../../state/alerts/phone.ts';

/** What a button sends: its answer, request, offer and expiry, and a MAC over them. */

export interface Press extends Pick<Offer, 'id' | 'request' | 'expires'> {
  readonly button: Button;
}

export function sign({ key }: Pairing, { button, request, id, expires }: Press): string {
  const text = [button, request, id, expires].join('.');
  return `${text}.${createHmac('sha256', Buffer.from(key, 'hex')).update(text).digest('base64url')}`;
}

/** `undefined` unless the text is exactly what `sign` gave. */
export function verify(pairing: Pairing, text: string): Press | undefined {
  const [name, request = '', id = '', expires] = text.split('.');
  const button = BUTTONS.find((each) => each === name);
  const press = button && { button, request, id, expires: Number(expires) };
  return press && isSameSecret(text, sign(pairing, press)) ? press : undefined;
}
