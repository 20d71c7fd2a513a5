import { wordSet } from '../../../core/text/words.ts';

/** Words that a bracket may follow without a call: keywords and types. */
const SYNTAX = `select from where and or not in exists any all some on using join lateral as over filter within group by
  having when then else case between like ilike is union intersect except values array row distinct limit offset top
  partition rollup cube sets materialized explain analyze with apply pivot unpivot exclude qualify window zone columns
  varchar nvarchar char character varying numeric decimal float timestamptz interval bit binary for to`;

const BUILT_IN = `count count_big count_if countif sum sumif avg min max total median mode stddev stddev_pop stddev_samp variance var_pop
  var_samp corr bool_and bool_or every bit_and bit_or any_value arg_max arg_min argmax argmin uniq uniqexact quantile
  quantile_cont approx_count_distinct percentile_cont percentile_disc string_agg group_concat listagg list grouping
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first last first_value last_value nth_value
  cast try_cast convert coalesce nullif ifnull isnull nvl if iif multiif greatest least typeof pg_typeof
  abs ceil ceiling floor round trunc truncate mod div power pow sqrt exp ln log log2 log10 sign pi sin cos tan random rand width_bucket
  length len char_length character_length octet_length datalength lower upper lcase ucase initcap trim ltrim rtrim btrim
  substr substring substring_index left right lpad rpad replace translate repeat reverse concat concat_ws format printf
  position strpos instr locate charindex split_part string_split starts_with ends_with contains ascii chr unicode hex unhex
  encode decode md5 sha1 sha2 sha256 quote quote_ident quote_literal glob match against field find_in_set similarity
  now date time datetime timestamp julianday unixepoch strftime strptime extract age date_trunc date_part date_bin date_add
  date_sub date_diff date_format datediff dateadd datepart timestampdiff timediff curdate curtime getdate getutcdate sysdate
  today yesterday year month week day hour minute second epoch from_unixtime unix_timestamp utc_timestamp clock_timestamp
  current_date current_timestamp timezone make_date make_interval time_bucket to_char to_date to_number to_timestamp
  to_json to_jsonb to_regclass row_to_json to_tsvector to_tsquery plainto_tsquery websearch_to_tsquery ts_rank
  json jsonb unnest cardinality generate_series range numbers string_to_array gen_random_uuid uuid
  version sqlite_version database schema user current_user current_database current_schema current_setting db_name
  object_id object_name schema_name changes last_insert_rowid inet_server_addr inet_server_port format_type
  obj_description col_description pg_size_pretty pg_backend_pid pg_blocking_pids pg_is_in_recovery pg_postmaster_start_time
  pg_current_wal_lsn pg_wal_lsn_diff pg_last_xact_replay_timestamp pg_table_is_visible pg_sleep sleep formatreadablesize`;

const PURE = wordSet(`${SYNTAX} ${BUILT_IN}`);
const PURE_FAMILY =
  /^(?:jsonb?_(?:agg|array|array_elements|array_elements_text|array_length|build_array|build_object|contains|each|each_text|extract|extract_path|extract_path_text|extract_string|group_array|group_object|keys|length|object|object_agg|object_keys|path_query|pretty|tree|type|typeof|unquote|valid|value)|array_(?:agg|length|position|to_json|to_string)|regexp_(?:extract|like|match|matches|replace|split_to_array|split_to_table|substr)|pg_(?:database|indexes|relation|table|total_relation|column)_size|pg_get_(?:\w+def|expr|userbyid|serial_sequence|function_arguments)|has_[a-z]+_privilege|pragma_(?:table|index|foreign_key)_(?:x?info|list)|to(?:date|datetime|string|startof[a-z]+|u?int\d+|float\d+))$/;

/** Whether a word before a bracket is syntax, or a built-in function that only computes. Any other may write. */
export function isPure(name: string): boolean {
  return PURE.has(name) || PURE_FAMILY.test(name);
}

/** Built-in functions by what they do with their first argument. */
export const FILE_READERS =
  wordSet(`pg_read_file pg_read_binary_file lo_import load_file readfile file read_text read_blob
  read_csv read_csv_auto read_json read_json_auto read_ndjson read_ndjson_auto read_parquet parquet_scan parquet_schema`);
export const FILE_WRITERS = wordSet('writefile pg_file_write');
export const SERVER_CHANGERS =
  wordSet(`setval pg_terminate_backend pg_cancel_backend pg_reload_conf pg_promote pg_switch_wal pg_stat_reset lo_unlink
  pg_drop_replication_slot pg_create_logical_replication_slot pg_create_physical_replication_slot pg_wal_replay_pause`);
export const SHELL_RUNNERS = wordSet('xp_cmdshell sys_exec sys_eval');

/** Pragmas that only report, whatever stands in their brackets. Any other reports only when it is given no value. */
export const REPORTING_PRAGMAS =
  wordSet(`table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list
  foreign_key_check integrity_check quick_check foreign_keys busy_timeout query_only`);
export const ACTING_PRAGMAS = wordSet('optimize wal_checkpoint incremental_vacuum');
