import { once } from '../../core/util/memo.ts';

/**
 * Where programs take a secret in an argument whose name does not say so. A key is the program's names, and then the subcommands that
 * must follow, each with its alternatives. A short flag there also counts within a cluster.
 * A value lists the places:
 *
 * - `-p`: the value of this flag, attached or in the next word. `-p+` is attached only, and `-p_` never is.
 * - `2`: this operand after the subcommands. `2+` takes in the later ones, and `$` is the last.
 * - `<`: the first line of standard input. `<+` is every line.
 *
 * A place that ends in `:`, `%`, `,`, `/`, `=` or `>` has the secret after that sign, as in `user:password`.
 */
const PROGRAMS: Readonly<Record<string, string>> = {
  // Databases and queues
  'mysql|mysqldump|mysqladmin|mysqlimport|mysqlshow|mysqlcheck|mysqlpump|mysqlbinlog|mysqlsh|mariadb|mariadb-dump|mariadb-admin':
    '-p+',
  'mongo|mongosh|mongodump|mongorestore|mongoexport|mongoimport|mongostat|mongotop|cqlsh|cypher-shell|beeline|mycli|cbq|hdbsql':
    '-p',
  'sqlcmd|osql|isql|bcp|tsql|sqsh|mssql-cli|mosquitto_pub|mosquitto_sub|mosquitto_rr': '-P -Z',
  isql: '3',
  vsql: '-w',
  'redis-cli|valkey-cli|keydb-cli|redis-benchmark': '-a',
  'redis-cli|valkey-cli|keydb-cli auth': '$',
  'redis-cli|valkey-cli|keydb-cli setuser': '2+>',
  'sqlplus|sqlldr|expdp|impdp|rman': '1+/',
  'db2 using': '1',
  influx: '-t -p',
  'rabbitmqctl add_user|authenticate_user': '2 <',
  'etcdctl add': '1:',
  'psql|pg_dump|pg_restore|createuser -W|-P|--password|--pwprompt': '<',
  // Accounts
  'sudo -S|--stdin': '<',
  su: '<',
  'passwd|smbpasswd|vncpasswd|kinit|kpasswd|saslpasswd2|cryptsetup|ssh-add|sshpass|htpasswd|adduser|htdigest|mkpasswd|argon2|openconnect':
    '<+',
  'chpasswd|newusers': '<+:',
  'useradd|usermod|groupadd|adduser|sshpass|doveadm': '-p',
  'htpasswd|mosquitto_passwd -b': '$',
  'mkpasswd|wpa_passphrase': '$',
  slappasswd: '-s',
  'ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|ldappasswd|ldapcompare|ldapmodrdn|kadmin': '-w',
  ldappasswd: '-s -a',
  'net user': '2',
  'net use': '$',
  'samba-tool create|add': '2',
  'dscl -passwd|-authonly': '2+',
  'schtasks|cmdkey|xfreerdp|xfreerdp3|wfreerdp|signtool|psexec|certutil': '/p /rp -p',
  'security add-generic-password|add-internet-password': '-w',
  'security unlock-keychain|create-keychain|set-keychain-password': '-p -o',
  'security import|set-key-partition-list': '-P -k',
  'secret-tool|keyring|pass|gopass store|set|insert': '<',
  // Networks
  curl: '-E: --cert: -b_= --cookie=',
  'xh|http|https': '-a: --auth:',
  'xh|http|https bearer': '-a',
  'ab|hey|siege|ttyd|gotty': '-A: -P: -a: -c:',
  'smbclient|smbget|smbmap|smbcacls|rpcclient|net|winexe|samba-tool': '-U% --user%',
  smbclient: '2',
  lftp: '-u,',
  'ncftp|ncftpput|ncftpget|rdesktop|racadm': '-p',
  'plink|pscp|psftp|putty': '-pw',
  ipmitool: '-P',
  'snmpwalk|snmpget|snmpset|snmpbulkwalk|snmpgetnext|snmptable|snmptrap': '-c -A -X',
  'nmcli password': '1',
  'networksetup -setairportnetwork': '3',
  'x11vnc -storepasswd': '1',
  swaks: '-ap',
  sendemail: '-xp',
  rasdial: '3',
  radtest: '2 5',
  'sslocal|ssserver|ss-local|ss-server': '-k',
  // Keys and archives
  'ssh-keygen': '-N -P',
  'openssl enc|aes-256-cbc|aes-128-cbc|des3': '-k_ -K_',
  'openssl passwd': '$ <',
  'openssl dgst|sha256|sha1|sha512': '-hmac',
  'zip|unzip|zipcloak|fcrackzip': '-P',
  '7z|7za|7zr|7zz|rar|unrar': '-p+ -hp+',
  'qpdf --encrypt': '1 2',
  'pdftotext|pdfinfo|pdftoppm|pdfimages': '-upw -opw',
  'steghide|veracrypt|aescrypt|pkcs11-tool|mutool': '-p',
  ccrypt: '-K',
  oathtool: '$',
  'rclone obscure': '1 <',
  'ansible-vault encrypt_string': '1 <',
  'kubeseal|systemd-creds': '<',
  // Registries and clouds
  twine: '-p',
  'nuget|choco push|apikey': '-k',
  'nuget setapikey': '1',
  'snyk auth': '1',
  'cf auth': '2',
  'ejabberdctl|prosodyctl register': '3',
  'cargo|vault|bao|wandb login': '1 <',
  'vault|bao unseal': '1',
  'vault|bao kv put|patch': '2+= <',
  'bw login': '2',
  'bw unlock': '1',
  'poetry config': '3',
  'bundle|bundler config': '2+:',
  'composer config': '3',
  'mc set|add': '4',
  'aws put-parameter|create-api-key': '--value',
  'aws secretsmanager': '--secret-string --secret-binary',
  'az --secure-environment-variables|--secrets': '1+=',
  'doctl|rancher auth|login': '-t',
  'vercel|k3s|rke2': '-t',
  'pulumi set --secret': '$',
  'vercel env add|update': '<',
  'kubectl|oc create secret': '--from-literal=',
  'convertto-securestring': '1 -String <',
};

export interface SecretArguments {
  readonly subcommands: readonly (readonly string[])[];
  readonly places: readonly string[];
}

const entries = once(() => {
  const index = new Map<string, SecretArguments[]>();
  for (const [key, places] of Object.entries(PROGRAMS)) {
    const [names = [], ...subcommands] = key.split(' ').map((word) => word.split('|'));
    for (const name of names) index.set(name, [...(index.get(name) ?? []), { subcommands, places: places.split(' ') }]);
  }
  return index;
});

/** `name` is in lower case. */
export function entriesFor(name: string): readonly SecretArguments[] {
  return entries().get(name) ?? [];
}
