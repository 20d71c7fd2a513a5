/** Statements that widen access. Each pattern is matched against a statement's words, in lower case and unquoted. */

const VERB = /^(?:grant|create|alter|exec|execute|sp_\w+)$/;
const ADMIN_ROLE =
  '(?:postgres|root|admin|dba|sysdba|sysadmin|securityadmin|accountadmin|db_owner|\\w*superuser|azure_pg_admin|supabase_admin|service_role|pg_(?:write_all_data|execute_server_program|(?:read|write)_server_files))';

const GRANTS_ADMIN = [
  // All rights on one database or table are what an application's user routinely gets.
  /^grant (?:\S+ , )*all (?:privileges )?(?:to |on (?:\* \. \* |(?:mysql|system|account) ))/,
  /^grant (?:\S+ , )*(?:super|control server|control to|create user)\b/,
  /^grant .* with (?:grant|admin) option\b/,
  new RegExp(`^grant (?:role )?(?:\\S+ , )*${ADMIN_ROLE} (?:, \\S+ ){0,50}to `),
  /^(?:create|alter) (?:role|user|group) \S+ (?:\S+ )*(?:superuser|createrole|bypassrls)(?: |$)/,
  new RegExp(`^create (?:role|user) (?:\\S+ )+in (?:role|group) ${ADMIN_ROLE}\\b`),
  new RegExp(`^alter (?:server )?(?:role|group) ${ADMIN_ROLE} add `),
  new RegExp(`\\bsp_add(?:srv)?rolemember (?:\\S+ ){0,8}${ADMIN_ROLE}\\b`),
];

const OPENS_DATA = [
  /^(?:alter default privileges (?:(?!grant )\S+ )*)?grant (?:all|select|insert|update|delete)\b.* to (?:role )?(?:\S+ , ){0,50}(?:public|anon|anonymous|guest)(?: |$)/,
  /^alter table .* disable row level security\b/,
];

export function widenedAccess(statement: readonly string[]): ('grant-admin' | 'make-public')[] {
  // In a block, the first statement follows `BEGIN` or a condition.
  const isInBlock = /^(?:begin|if|else|exception)$/.test(statement[0] ?? '');
  const start = statement.findIndex((word, index) => (index === 0 || isInBlock) && VERB.test(word));
  if (start < 0) return [];
  const words = statement.slice(start);
  // A string is a password, unless it names a role to a procedure or to MySQL's GRANT.
  const unquoted = /^(?:create|alter)$/.test(words[0] ?? '') ? /^"/ : /^["']/;
  const text = words.map((word) => word.replace(unquoted, '').toLowerCase()).join(' ');
  const fits = (pattern: RegExp): boolean => pattern.test(text);
  return [
    ...(GRANTS_ADMIN.some(fits) ? (['grant-admin'] as const) : []),
    ...(OPENS_DATA.some(fits) ? (['make-public'] as const) : []),
  ];
}
