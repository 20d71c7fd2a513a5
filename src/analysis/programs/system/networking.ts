import type { Program } from '../program.ts';

/** This machine's own interfaces, routes and firewall. */
export const NETWORKING: readonly Program[] = [
  {
    names: ['ip'],
    commands: {
      read: ['* $', '* show|list|ls|sh|get'],
      disrupt: ['* flush', 'link|l set ** down', 'route|r del|delete default'],
    },
    otherwise: 'configure',
    flags: { switch: '-4 -6 -br -brief -c -color -j -json -p -o -s -d' },
    examples: {
      allow: ['ip -br a', 'ip route get 10.0.0.1'],
      pass: ['ip netns exec a ls', 'ip -batch cmds'],
      ask: ['ip link set eth0 down'],
    },
  },
  {
    names: ['ifconfig'],
    commands: { read: ['$', '* $'], disrupt: ['* down'] },
    otherwise: 'configure',
    flags: { switch: '-a -l -s -v' },
    examples: { allow: ['ifconfig en0'], ask: ['ifconfig en0 down'] },
  },
  {
    names: ['hostname'],
    commands: { read: ['$'] },
    otherwise: 'configure',
    flags: { switch: '-s -f -d -i -I --fqdn --short' },
    examples: { allow: ['hostname -I'], pass: ['hostname other'] },
  },
  {
    names: ['route', 'arp'],
    commands: { read: ['$', 'get * $'] },
    otherwise: 'configure',
    flags: { switch: '-a -n -e' },
    examples: { allow: ['route -n'], pass: ['route -f'] },
  },
  {
    names: ['ss', 'netstat'],
    otherwise: 'read',
    flags: { unknown: '-K --kill -D --diag -F --filter' },
    otherFlags: 'harmless',
    examples: { allow: ['ss -tlnp', 'netstat -an'], pass: ['ss -K dport 22'] },
  },
  {
    names: ['iptables', 'ip6tables'],
    commands: { read: ['-L|--list|-S|--list-rules'], disrupt: ['-F|--flush|-X|--delete-chain|-P|--policy'] },
    otherwise: 'configure',
    flags: { switch: '-L --list -S --list-rules -n -v -x --line-numbers', text: '-t --table' },
    examples: { allow: ['iptables -t nat -nvL'], pass: ['iptables -A INPUT -j LOG'], ask: ['iptables -F'] },
  },
  {
    names: ['ufw', 'nft'],
    commands: {
      read: ['status|show|version', 'app list|info', 'list ruleset|tables $'],
      disrupt: ['disable|reset|flush*', 'default allow'],
    },
    otherwise: 'configure',
    flags: { switch: '--force' },
    examples: { allow: ['ufw status verbose'], pass: ['ufw allow 80'], ask: ['ufw disable', 'nft flush ruleset'] },
  },
  {
    names: ['firewall-cmd'],
    commands: { disrupt: ['--panic-on'] },
    otherwise: 'read',
    flags: { switch: '--state --list-all --list-ports --list-services --get-active-zones --get-default-zone --zone' },
    examples: { allow: ['firewall-cmd --list-all'], pass: ['firewall-cmd --add-port=80/tcp'] },
  },
];
