import type { ServiceAction } from '../../effect.ts';

/**
 * Recognises requests and tool calls that make data public, grant rights, move money, start costly compute or send
 * mail.
 */

/** Paths of well-known APIs, after the host, at which a POST or PUT does one of these things. */
const ENDPOINTS: readonly (readonly [ServiceAction, RegExp])[] = [
  [
    'pay',
    /^api\.stripe\.com\/v\d\/(?:charges|refunds|payouts|transfers|topups|subscriptions|payment_intents|invoices\/[^/]+\/pay)\b/,
  ],
  ['pay', /^api(?:-m)?\.paypal\.com\/v\d\/(?:payments\/|checkout\/orders\/[^/]+\/capture)/],
  ['pay', /^(?:connect\.squareup|api\.mollie|api\.razorpay)\.com\/v\d\/(?:payments|refunds|payouts)\b/],
  ['pay', /^api\.(?:transfer)?wise\.com\/.*\/transfers\b|\.myshopify\.com\/admin\/.*\/refunds\.json/],
  ['provision', /^(?:cloud\.lambda(?:labs\.com|\.ai)\/.*\/launch|rest\.runpod\.io\/v\d\/pods$)/],
  ['send-mail', /^api\.sendgrid\.com\/v3\/mail\/send|^api(?:\.eu)?\.mailgun\.net\/v3\/[^/]+\/messages/],
  ['send-mail', /^api\.(?:resend|postmarkapp|mailersend)\.com\/(?:v1\/)?(?:emails?\b|broadcasts\/[^/]+\/send)/],
  ['send-mail', /^api\.(?:brevo|sendinblue)\.com\/v3\/smtp\/email|^api\.mailjet\.com\/v3[.\d]*\/send/],
  ['send-mail', /^(?:\w+\.api\.mailchimp|mandrillapp)\.com\/.*\/send\b|^api\.sparkpost\.com\/.*\/transmissions/],
  ['send-mail', /^(?:gmail|www)\.googleapis\.com\/.*gmail\/.*\/send$|^graph\.microsoft\.com\/.*\/(?:sendMail|send)$/],
  ['send-mail', /^api\.twilio\.com\/.*\/(?:Messages|Calls)\.json|^email\.[\w-]+\.amazonaws\.com\/.*\/outbound-/],
];

/** Settings as `name=value` in lower case, with `_` between the words of a name. */
const SETTINGS: readonly (readonly [ServiceAction, RegExp])[] = [
  ['make-public', /^(?:\w*visibility=public|(?:is_)?public=true|(?:is_)?private=false|\w*acl=public-?read.*)$/],
  ['make-public', /^(?:(?:type|scope|access)=(?:anyone\w*|anonymous)|(?:members?|entity)=all(?:authenticated)?users)$/],
  [
    'grant-admin',
    /^(?:(?:\w+_)?(?:roles?|permissions?)(?:_name)?=(?:roles\/)?(?:admin(?:istrator)?|owner|super_?(?:user|admin)|cluster-admin)|(?:is_)?(?:admin|superuser)=true|policy_arn=.*\/administratoraccess)$/,
  ],
  [
    'provision',
    /^(?:\w*(?:instance|machine)_type=(?:ml\.)?(?:p[3-6]|g[4-6]|a[23]-|trn)|\w*(?:gpu|accelerator)\w*=(?!0|false|none|$))/,
  ],
];
/** APIs in which a setting such as `visibility=public` is known to mean what it says. */
const SHARING_API = /^(?:api\.github\.com|gitlab\.com|[\w.-]+\.(?:googleapis|amazonaws)\.com|graph\.microsoft\.com)\//;
const SETTING = /([a-z][\w-]*)["']?\s*[:=]\s*\[?\s*["']?([\w/:.-]+)/gi;
const TEST_KEY = /\b[sr]k_test_/;

/** What a change with these settings does, if it is one of the harms. */
export function harmOfSettings(settings: readonly string[]): ServiceAction | undefined {
  return SETTINGS.find(([, pattern]) => settings.some((setting) => pattern.test(setting.toLowerCase())))?.[0];
}

/** `address` is a URL's host and path, and `data` all else that is sent. */
export function harmOfRequest(address: string, data: readonly string[]): ServiceAction | undefined {
  const harm = ENDPOINTS.find(([, pattern]) => pattern.test(address))?.[0];
  if (harm) return harm === 'pay' && data.some((text) => TEST_KEY.test(text)) ? undefined : harm;
  // A new repository holds no data yet.
  if (!SHARING_API.test(address) || /\/repos$|\/(?:issues|pulls|comments)\b/.test(address)) return undefined;
  const settings = data.flatMap((text) => [...text.matchAll(SETTING)]);
  return harmOfSettings(
    settings.map(([, name = '', value]) => `${name.replace(/-|(?<=[a-z])(?=[A-Z])/g, '_')}=${value}`),
  );
}

const PAYMENT_SERVICE = /\b(?:stripe|paypal|square|adyen|wise|mercury|coinbase|bank\w*|wallet|payments?|billing)\b/;
const MAIL = /\b(?:[eg]?mails?|outlook|smtp|sms|newsletters?|campaigns?|sendgrid|mailgun|resend|postmark|twilio)\b/;

/**
 * The harm that a tool's name suggests, for a tool that is not a read. `name` and `server` are words joined by spaces.
 */
export function harmOfTool(name: string, server: string): ServiceAction | undefined {
  const all = `${server} ${name}`;
  if (
    /\b(?:send|reply|forward)\b/.test(name) &&
    MAIL.test(all) &&
    !/\b(?:create|save) (?:\w+ )?draft|^draft/.test(name)
  )
    return 'send-mail';
  if (/\b(?:link|method|preview|estimate|quote|price|availability|draft|status)s?\b|purchase order/.test(name))
    return undefined;
  if (
    /(?:^|\b(?:create|issue|make|send|process) )(?:refund|payout|payment|charge|pay)\b(?! \w+ \w)|^(?:buy|purchase)\b/.test(
      name,
    )
  )
    return 'pay';
  const moves = /\b(?:transfer|withdraw|capture|refund|send (?:money|funds|transaction)|(?:create|post) refunds?)\b/;
  if (PAYMENT_SERVICE.test(all) && moves.test(name)) return 'pay';
  if (/\b(?:(?:run|launch) (?:ec2 )?instances?|(?:purchase|buy) reserved)\b/.test(name)) return 'provision';
  if (/\b(?:make|set) (?:\w+ )?public$|\bshare (?:\w+ )?publicly\b/.test(name)) return 'make-public';
  return /\b(?:grant|make|add|promote)(?: \w+){0,2} (?:admin|administrator|superuser)(?: role| rights| access)?$/.test(
    name,
  )
    ? 'grant-admin'
    : undefined;
}
