import { isResolved } from '../../text/holes.ts';

/** The words that make a task, script or function risky when its code cannot be read in full. */

const RISKY_WORD =
  /(?:^|[^a-z])(?:deploy|undeploy|publish|unpublish|release|ship|promote|rollback|rollout|push|upload|destroy|teardown|nuke|purge|wipe|delete|drop|truncate|flush|reset|apply|provision|uninstall|prod|production|migrate|seed|erase|remove|send|backfill|anonymi[sz]e)(?![a-z])/;
const WIPES_DATABASE =
  /(?:^|[^a-z])(?:(?:db|database|migrate|migrations?)[:_-](?:reset|drop|wipe|nuke|fresh|truncate)|db[:_-](?:purge|recreate|(?:schema|structure)[:_-]load|seed[:_-]replant)|(?:reset|drop|wipe|nuke|recreate)[:_-](?:db|database))(?![a-z])/;
/** Words that are mild by themselves, but said of a database often mean replacing what it holds. */
const FILLS_DATABASE =
  /(?:^|[^a-z])(?:(?:db|database|data|fixtures)[:_-](?:setup|init|load|import|restore|populate|rebuild|refresh|clean|clear)|(?:setup|init|load|import|restore|populate|rebuild|refresh|clean|clear)[:_-](?:db|database))(?![a-z])/;
/** As in `build:prod` and `test-deploy`, where the risky word only says what is built or tested. */
const MILD_START =
  /^(?:build|assemble|bundle|test|lint|check|typecheck|compile|validate|verify|format|spotless)[:_-](?!and\b)/;

/** Whether a name suggests more than building and testing, as `deploy`, `db:reset` and `publishToSonatype` do. */
export function isRiskyName(name: string): boolean {
  return !isResolved(name) || says(name, RISKY_WORD, WIPES_DATABASE, FILLS_DATABASE);
}

/** Whether a task is named for wiping a database, as `db:reset` is. */
export function namesDatabaseWipe(name: string): boolean {
  return says(name, WIPES_DATABASE);
}

function says(name: string, ...words: readonly RegExp[]): boolean {
  const plain = name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
  return words.some((each) => each.test(plain)) && !MILD_START.test(plain);
}
