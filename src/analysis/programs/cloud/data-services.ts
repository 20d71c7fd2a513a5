import type { Program } from '../program.ts';
import { program } from './cli.ts';

/** Tools that manage queues, stores, backups and sites. Only their ways to lose data and their plainest reads are listed. */
export const DATA_SERVICES: readonly Program[] = [
  program(
    'etcdctl',
    {
      servers: '--endpoints',
      commands: {
        read: 'version, member|alarm list, endpoint health|status',
        sensitive: 'get',
        destroy: 'del|rm, member remove',
      },
    },
    { allow: ['etcdctl endpoint health'], ask: ['etcdctl del --prefix /'] },
  ),
  program(
    'kafka-topics kafka-topics.sh',
    {
      servers: '--bootstrap-server',
      settings: '--command-config',
      flags: { switch: '--list --describe --create --alter --delete', text: '--topic' },
      commands: { read: '--list|--describe', change: '--create|--alter', destroy: '--delete' },
      otherwise: 'unknown',
    },
    {
      allow: ['kafka-topics --bootstrap-server localhost:9092 --list'],
      ask: ['kafka-topics.sh --delete --topic orders'],
    },
  ),
  program(
    'rabbitmqctl',
    { commands: { read: 'status|cluster_status|list_*', destroy: 'reset|force_reset|purge_queue|delete_*' } },
    { allow: ['rabbitmqctl list_queues'], ask: ['rabbitmqctl purge_queue orders'] },
  ),
  program(
    'influx',
    { servers: '--host', commands: { read: 'version|ping, bucket|org|task list', reveal: 'auth list|create' } },
    { allow: ['influx bucket list'], ask: ['influx bucket delete -n metrics'] },
  ),
  program(
    'restic borg',
    { flags: { text: '-r --repo' }, commands: { destroy: 'forget|prune', unknown: 'forget|prune -n|--dry-run' } },
    { pass: ['restic forget --dry-run'], ask: ['restic -r /mnt/backup forget --keep-last 1', 'borg delete backup'] },
  ),
  program(
    'wp drush ddev',
    {
      commands: {
        reveal: 'config get|list',
        change: 'cache|rewrite flush',
        drop: 'db reset|drop|clean|import, site empty, sql-drop|sql:drop|sql-sync|sql:sync|site:install|si|import-db',
      },
    },
    { pass: ['wp cache flush'], ask: ['wp db reset --yes', 'drush sql-drop -y', 'ddev delete -O'] },
  ),
];
