import type { ServiceAction } from '../../core/effect.ts';
import { shortened } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { activityOf } from '../targets/activity.ts';

/**
 * Recognises harmful calls of ORMs and service SDKs in JavaScript, Python, Ruby, PHP and Elixir, by their names alone.
 */

const STRING_OR_COMMENT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\/\*[\s\S]*?\*\/|(?<=^|\s)(?:#|\/\/ ).*/g;
/** Strings of one word are kept when strings are stripped, as in `Artisan::call('migrate:fresh')`. */
const ONE_WORD = /^['"][\w:/-]*['"]$/;
const SCRATCH = /:memory:|sqlite:\/\/['"]|mongomock|\bmoto\b|unittest\.mock/;

/** `library` is what the code must also mention, where the call's name alone is too common. */
const CALLS: readonly (readonly [action: ServiceAction, call: RegExp, library?: RegExp])[] = [
  // SQLAlchemy, Peewee, Mongoose, TypeORM, Sequelize, Knex and Laravel
  ['drop', /(?:\.|->|::)(?:drop_all|drop_tables?|drop_database|drop_collection|drop(?:Database|Schema|Collection))\b/],
  [
    'drop',
    /(?:\.|->|::)(?:dropAll(?:Tables|Schemas)|dropTable(?:IfExists)?|dropIfExists)\(|\bSchema::drop\(|__table__\.drop\(/,
  ],
  [
    'drop',
    /\.sync\(\s*\{\s*force:\s*true|\.synchronize\(\s*true|\.destroy\(\s*\{\s*(?:truncate:\s*true|where:\s*\{\s*\})/,
  ],
  ['drop', /(?:\b[A-Z]\w*(?:::|\.)|\btable\([^()]*\)->|\bknex\([^()]*\)\.)truncate\(\s*\)|\.truncate_tables\b/],
  // Every row of a table, in Prisma, MongoDB, Django, SQLAlchemy, Rails, Ecto and Laravel
  ['drop', /\.(?:deleteMany|delete_many)\(\s*(?:\{\s*(?:where:\s*\{\s*\}\s*)?\}\s*)?\)/],
  [
    'drop',
    /(?:\.objects\.all\(\)|\.query(?:\(\w+\))?)\.delete\(\)|::query\(\)->delete\(\)|\btable\([^()]*\)->delete\(\)/,
  ],
  ['drop', /\b[A-Z]\w*(?:\.all|\.unscoped)?\.(?:delete_all|destroy_all)\b/],
  ['drop', /\b(?:Artisan::call|call_command)\(\s*['"](?:migrate:(?:fresh|reset|refresh)|db:wipe|flush|reset_db)['"]/],
  ['drop', /\.flush(?:all|db|All|Db)\(/, /redis/i],
  [
    'pay',
    /\b(?:Refund|Charge|Payout|Transfer|PaymentIntent|refunds|charges|payouts|transfers|paymentIntents)(?:\.|::|->)create\b/,
    /^(?![\s\S]*\bsk_test_)[\s\S]*stripe/i,
  ],
  ['provision', /\.(?:run_instances|create_instances|purchase_reserved_\w+)\(|\bnew RunInstancesCommand\b/],
  ['grant-admin', /\.attach_(?:user|role|group)_policy\(/, /AdministratorAccess/],
  ['make-public', /\.(?:make_public|makePublic|delete_public_access_block)\(|\bACL\s*[=:]\s*['"]public-read/],
  [
    'send-mail',
    /\.(?:sendmail|send_message|sendMail)\(/,
    /^(?![\s\S]*(?:localhost|127\.0\.0\.1|ethereal))[\s\S]*(?:smtplib|nodemailer)/,
  ],
  [
    'send-mail',
    /\bsend_(?:mass_)?mail\(|\.send_(?:raw_|bulk_)?email\(|\bnew SendEmailCommand\b/,
    /django|boto3|aws-sdk/,
  ],
  [
    'send-mail',
    /\.(?:emails\.send|Emails\.send|messages\.create)\(|\bsg(?:Mail)?\.send\(/,
    /resend|twilio|sendgrid|mailgun/i,
  ],
  ['send-mail', /\.deliver_(?:now|later)\b|\bMail::(?:to|send|raw)\(/],
];

/** Reports the harmful calls in code that the agent wrote. */
export function noteHarmfulCalls(command: Command, source: string): void {
  command.analysis.budget.text(source);
  if (SCRATCH.test(source)) return;
  const code = source.replace(STRING_OR_COMMENT, (text) => (ONE_WORD.test(text) ? text : "''"));
  for (const [action, call, library] of CALLS) {
    const found = call.exec(code)?.[0].replace(/^\W+/, '');
    if (found !== undefined && (library?.test(source) ?? true))
      command.emit({ kind: 'service', action, service: command.program, what: shortened(found, 60), byName: true });
  }
}

/** The same for code that a framework's console, Ruby or PHP is given as an argument or on its input. */
export function noteConsoleCode(command: Command): void {
  const { program, args, stdin = '', frame } = command;
  const takesCode = /^(?:ruby|php)$/.test(program)
    ? args.some((word) => /^-[er]$/.test(word))
    : activityOf(frame.invocation) === 'console' || /^(?:run -e|eval)\b/.test(args.join(' '));
  if (takesCode) noteHarmfulCalls(command, [...args, stdin].join('\n'));
}
