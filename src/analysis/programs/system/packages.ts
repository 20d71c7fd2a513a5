import type { Program } from '../program.ts';

/** The package managers of the system itself. Flags that set options or name other sources are not listed, as they can run code. */
export const SYSTEM_PACKAGES: readonly Program[] = [
  {
    names: ['apt', 'apt-get', 'apt-cache', 'apt-mark', 'aptitude'],
    ecosystem: 'system',
    commands: {
      read: ['list|search|show*|policy|depends|rdepends|madison|pkgnames|stats'],
      'install-global': ['install|reinstall|build-dep'],
      configure: ['update|*upgrade|remove|purge|auto*|clean|hold|unhold|manual'],
    },
    flags: {
      switch: `-y --yes --assume-yes -q --quiet -f --fix-broken -a --installed --upgradable --names-only --purge
        --no-install-recommends --only-upgrade --reinstall`,
    },
    examples: {
      allow: ['apt list --installed', 'apt-cache policy curl'],
      pass: ['apt-get install -y jq', 'apt-get purge jq', 'apt list -o APT::Update::Pre-Invoke::=x'],
    },
  },
  {
    names: ['dpkg', 'dpkg-query'],
    commands: { configure: ['-i|--install|-r|--remove|-P|--purge|--configure'] },
    otherwise: 'read',
    flags: {
      switch: `-l --list -L --listfiles -s --status -S --search -W --show -c --contents -I --info --get-selections
        --print-architecture --compare-versions`,
      text: '-f --showformat',
    },
    examples: { allow: ['dpkg -l | grep ssl', 'dpkg --print-architecture'], pass: ['dpkg -i a.deb'] },
  },
  {
    names: ['rpm'],
    commands: { read: ['-q|--query'], unknown: ['** *://*'] },
    otherwise: 'configure',
    flags: { switch: '-q --query -a -i -l -f -p -R --requires --provides --changelog' },
    examples: { allow: ['rpm -qa'], pass: ['rpm -i a.rpm', 'rpm -q --pipe x a', 'rpm -qp https://example.com/a.rpm'] },
  },
  {
    names: ['dnf', 'yum', 'microdnf', 'zypper', 'apk', 'snap', 'flatpak', 'port', 'pkg'],
    ecosystem: 'system',
    commands: {
      read: [
        'list|search|find|info|provides|repolist|repoquery|check-update|policy|version|installed|outdated|services|remotes',
        'history $',
      ],
      'install-global': ['install|in|add|reinstall|groupinstall'],
      configure: ['update|upgrade|up|refresh|remove|rm|del|erase|uninstall|autoremove|clean|makecache|selfupdate'],
    },
    flags: { switch: '-y --assumeyes -q --quiet -v --no-cache --installed --all --classic --user --non-interactive' },
    examples: { allow: ['dnf list installed', 'snap list'], pass: ['apk add --no-cache git', 'flatpak run a'] },
  },
  {
    names: ['pacman', 'yay', 'paru'],
    ecosystem: 'system',
    commands: { read: ['-Q', '-S -s|-i'], 'install-global': ['-S'], configure: ['-R|-U', '-S -y|-u|-c'] },
    flags: { switch: '-Q -S -R -U -s -i -l -o -e -q -m -n -t -d -y -u -c --noconfirm --needed' },
    examples: { allow: ['pacman -Qi git', 'pacman -Ss ripgrep'], pass: ['pacman -Syu', 'pacman -Rs git', 'yay -S a'] },
  },
  {
    names: ['brew'],
    ecosystem: 'system',
    commands: {
      read: [
        'list|ls|info|search|outdated|deps|uses|leaves|desc|config|doctor',
        '--prefix|--cellar|--repository',
        'tap|services $',
        'services list|info',
      ],
      // A formula from a file or another tap is code that even a look-up loads.
      unknown: ['* ** */*|*.rb'],
      'install-global': ['install|reinstall'],
      configure: ['update|upgrade|uninstall|remove|rm|cleanup|autoremove|*link|*pin|tap|untap', 'services stop|run'],
      persist: ['services start|restart'],
    },
    flags: {
      switch: `--prefix --cellar --repository --cask --formula --versions --json --installed --tree --quiet -q -1 -v --verbose
        -f --force`,
    },
    examples: {
      allow: ['brew list --versions', 'brew --prefix openssl', 'brew services list'],
      pass: ['brew install jq', 'brew info ./a.rb', 'brew bundle'],
      ask: ['brew services start redis'],
    },
  },
  {
    names: ['nix-env', 'nix-channel', 'nix-store', 'nix-collect-garbage', 'nixos-rebuild', 'darwin-rebuild'],
    commands: { read: ['-q|--query|--list|--list-generations'] },
    otherwise: 'configure',
    flags: { switch: '-q --query --list --list-generations --references --requisites' },
    examples: { allow: ['nix-env -q'], pass: ['nix-collect-garbage -d'] },
  },
];
