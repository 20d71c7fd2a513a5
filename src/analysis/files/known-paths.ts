import type { Role } from '../../core/effect.ts';
import { UNKNOWN, WORDS } from '../../core/text/holes.ts';

/** Where Linux, macOS and Windows have a tool keep its settings, and its data. */
const CONFIG = ['~/.config', '~/Library/Application?Support', '~/Library/Preferences', '~/AppData/*'];
const DATA = ['~/.local/share', '~/Library/Application?Support', '~/AppData/*'];

const LOGINS_IN_CONFIG = `
  gcloud/*.db gcloud/*credentials* gh/hosts.yml hub glab-cli/config.yml git/credentials github-copilot/*s.json
  containers/auth.json helm/registry/config.json argocd/config pnpm/rc pnpm/config/rc pnpm/auth.ini composer/auth.json
  pypoetry/auth.toml dart/pub-credentials.json doctl/config.yaml hcloud/cli.toml rclone/rclone.conf sops/age op
  1Password Bitwarden Bitwarden?CLI stripe/config.toml configstore/firebase-tools.json configstore/snyk.json
  netlify/config.json .wrangler/config ngrok/ngrok.yml`;
const LOGINS_IN_DATA = `
  keyrings kwalletd python_keyring/*.cfg gopass/stores uv/credentials gem/credentials com.vercel.cli/auth.json
  opencode/auth.json opencode/mcp-auth.json`;
const BROWSERS_AND_CHATS = `
  google-chrome* Google/Chrome* chromium BraveSoftware microsoft-edge* Microsoft?Edge* Microsoft/Edge vivaldi opera
  com.operasoftware.* Arc Firefox Mozilla Thunderbird librewolf Slack discord Signal`;
const HISTORIES = 'fish/fish_history atuin powershell/PSReadLine';

/** Claude Code's folder, also under the names that people give it to keep several accounts apart. */
const CLAUDE = ['~/.claude', '~/.claude-*', '~/.claude_*'];
const CLAUDE_GUARDS = `
  settings.json settings.local.json .claude.json hooks plugins shell-snapshots session-env projects/*/*.jsonl
  projects/*/*/subagents history.jsonl`;

/** The entries, as they lie in each of some folders. */
function below(folders: readonly string[], entries: string): string {
  return folders.map((folder) => entries.replace(/^\s*|\s+/g, ` ${folder}/`)).join('');
}

/**
 * What well-known paths are for. An entry covers all that lies below it. `~/` is any user's home, `/` is the root,
 * and any other entry holds in every folder. Letter case never matters.
 */
export const KNOWN_PATHS: Readonly<Partial<Record<Role, string>>> = {
  credential: `
    ~/.ssh ~/.gnupg ~/.aws/credentials ~/.aws/sso/cache ~/.aws/cli/cache ~/.aws/login ~/.azure/*token* ~/.azure/service_principal*
    ~/.kube/config ~/.kube/cache/oidc-login ~/.kube/cache/kubelogin ~/.kube/gke_gcloud_auth_plugin_cache
    ~/.docker/config.json ~/.dockercfg ~/.npmrc ~/.yarnrc.yml ~/.cargo/credentials* ~/.gem/credentials ~/.hex/hex.config
    ~/.m2/settings*.xml ~/.gradle/gradle.properties ~/.ivy2/.credentials ~/.sbt/.credentials ~/.composer/auth.json
    ~/.terraform.d/credentials* ~/.terraformrc ~/.pulumi/credentials.json ~/.fly/config.yml ~/.railway/config.json
    ~/.wrangler/config ~/.netlify/config.json ~/.supabase/access-token ~/.doppler/.doppler.yaml ~/.oci/*.pem ~/.oci/sessions
    ~/.cloudflared/cert.pem ~/.cloudflared/*.json ~/.circleci/cli.yml ~/.sentryclirc ~/.tsh/keys
    ~/.cache/huggingface/*token* ~/.huggingface/token ~/.kaggle/kaggle.json ~/.modal.toml ~/.databrickscfg
    ~/.databricks/token-cache.json ~/.s3cfg ~/.boto ~/.passwd-s3fs ~/.my.cnf ~/.mylogin.cnf ~/.authinfo*
    ~/.subversion/auth ~/.gcm/store ~/.password-store ~/.local/state/gatehouse/undo ~/.local/state/gatehouse/daemon
    ~/.local/state/gatehouse/alerts
    ${below(CLAUDE, '.credentials.json')} ~/.codex/auth.json ~/.codex/.credentials.json ~/.gemini/oauth_creds.json
    ~/.gemini/mcp-oauth-tokens.json ~/.qwen/oauth_creds.json
    ~/Library/Keychains ~/Library/Group?Containers/*1password* ~/Library/Containers/*1password*
    ~/Library/Containers/com.bitwarden.desktop ~/AppData/*/Microsoft/Credentials ~/AppData/Roaming/GitHub?CLI/hosts.yml
    ${below(CONFIG, LOGINS_IN_CONFIG)}
    ${below(DATA, LOGINS_IN_DATA)}
    /etc/shadow* /etc/gshadow* /etc/master.passwd /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/kubernetes/admin.conf
    /etc/rancher/k3s/k3s.yaml /etc/krb5.keytab /etc/kcpassword /run/secrets /var/run/secrets /run/user/*/containers/auth.json
    /Library/Keychains /var/db/dslocal /var/db/SystemKey
    .aws/credentials .netrc _netrc .git-credentials .pgpass .pypirc .vault-token`,
  private: `
    ~/.*_history ~/.history ~/.zhistory ~/.zsh_sessions ~/.bash_sessions
    ~/.mozilla ~/.thunderbird ~/.librewolf ~/snap/firefox ~/snap/chromium ~/.var/app/org.mozilla.* ~/.var/app/*chrom*
    ${below(DATA, HISTORIES)}
    ${below(CONFIG, BROWSERS_AND_CHATS)}
    ~/Library/Safari ~/Library/Cookies ~/Library/HTTPStorages ~/Library/Messages ~/Library/Mail ~/Library/Thunderbird
    ~/Library/Containers/com.apple.Safari* ~/Library/Containers/com.apple.mail ~/Library/Containers/com.tinyspeck.slackmacgap
    ~/Library/Saved?Application?State/com.apple.Terminal.* ~/Library/Application?Support/iTerm2/SavedState
    ~/AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine
    /proc/*/environ /proc/*/mem /proc/*/task/*/environ /proc/kcore /dev/mem /dev/kmem /dev/vcs* /var/vm
    terraform.tfstate terraform.tfstate.backup`,
  gate: `
    ~/.config/gatehouse ~/.local/state/gatehouse /etc/gatehouse /Library/Application?Support/Gatehouse
    /?/ProgramData/Gatehouse /?/Program?Files/Gatehouse .gatehouse
    /usr/bin/gatehouse /usr/local/bin/gatehouse /opt/homebrew/bin/gatehouse`,
  host: `
    .claude/settings.json .claude/settings.local.json .claude/hooks ~/.claude.json ${below(CLAUDE, CLAUDE_GUARDS)}
    /etc/claude-code /Library/Application?Support/ClaudeCode /?/ProgramData/ClaudeCode /?/Program?Files/ClaudeCode
    /Library/Managed?Preferences/com.anthropic.claudecode* /Library/Managed?Preferences/com.openai.codex*
    .codex/config.toml .codex/hooks.json .codex/hooks .codex/rules ~/.codex/sessions /etc/codex
    .gemini/settings.json .gemini/hooks .gemini/policies ~/.gemini/trustedFolders.json .gemini/tmp/*/chats /etc/gemini-cli
    .gemini/tmp/*/logs.json ~/.copilot/open-sessions-state.json ~/.local/state/opencode/prompt-history.jsonl
    .github/hooks ~/.copilot/hooks ~/.copilot/config.json ~/.copilot/settings.json ~/.copilot/session-state
    .github/copilot/settings.json .github/copilot/settings.local.json /etc/github-copilot /Library/Application?Support/GeminiCli
    opencode.json opencode.jsonc .opencode/plugin .opencode/plugins ~/.config/opencode/plugin ~/.config/opencode/plugins
    .opencode/tool .opencode/tools ~/.config/opencode/tool ~/.config/opencode/tools
    /etc/opencode /Library/Application?Support/opencode`,
  disk: `
    /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-* /dev/loop*
    /dev/mapper /dev/root /dev/mem /dev/kmem /PhysicalDrive* /proc/sysrq-trigger`,
  startup: `
    ~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile ~/.zlogin
    ~/.config/fish ~/.ssh/authorized_keys* ~/.ssh/rc ~/.ssh/config ~/.gitconfig ~/.config/git/config ~/.config/autostart
    ~/.config/systemd ~/.config/environment.d ~/.local/bin ~/bin ~/Library/LaunchAgents ~/Documents/*PowerShell/*profile.ps1
    ~/AppData/Roaming/Microsoft/Windows/Start?Menu/Programs/Startup
    /etc/cron* /var/spool/cron /etc/systemd /etc/init.d /etc/rc.local /etc/profile* /etc/sudoers* /etc/ld.so.preload
    /Library/LaunchAgents /Library/LaunchDaemons`,
  autorun: `
    .git/hooks .git/config .git/config.worktree .git/info/attributes .gitmodules .githooks .husky .pre-commit-config.yaml lefthook.yml
    .github/workflows .github/actions .gitlab-ci.yml .circleci .buildkite .travis.yml azure-pipelines.yml Jenkinsfile
    .envrc .vscode/tasks.json .vscode/settings.json .vscode/launch.json .vscode/mcp.json .idea/runConfigurations .devcontainer
    .mcp.json .cursor/mcp.json .cursor/hooks.json .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs .cargo/config .cargo/config.toml
    .opencode/package.json`,
  instructions: `
    CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md .cursorrules .windsurfrules .clinerules .cursor/rules
    .claude/commands .claude/agents .claude/skills .claude/rules .claude/output-styles .agents/skills
    ${below(CLAUDE, 'commands agents skills rules output-styles agent-memory projects/*/memory')}
    ~/.codex/memories ~/.copilot/copilot-instructions.md ~/.copilot/agents ~/.copilot/skills .gemini/skills .github/skills
    ${below(['~/.config/opencode'], 'agent agents command commands skill skills')}
    .codex/prompts .codex/skills .gemini/commands .github/copilot-instructions.md .github/instructions .github/agents .github/prompts
    .opencode/agent .opencode/agents .opencode/command .opencode/commands .opencode/skill .opencode/skills`,
  history: '.git',
};

/** Files, not folders, that hold credentials wherever they lie. */
export const CREDENTIAL_NAMES = `
  .env .env.* .env-* .env_* *.env .dev.vars id_rsa* id_dsa* id_ecdsa* id_ed25519* *.key *.p12 *.pfx *.ppk *.jks *.kdbx
  *key.pem *private*.pem credentials.json client_secret*.json service-account*.json serviceAccountKey.json`;

/** Names that hold no credential, even among credentials: public keys, source files and ssh's own settings. */
export const NOT_CREDENTIAL =
  /\.(?:pub|md|[cm]?[jt]sx?|go|py|rs|rb|java)$|^pub(?:lic)?[._-]?key|^(?:known_hosts|authorized_keys|allowed_signers)/i;

/** A template of a credential file. In a place that is kept for credentials, such a name is as secret as any. */
export const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.[\w.]{1,255})?$|^(?:example|sample|template)\./i;

/** The gate's package among the global ones, and its package or program below a folder that cannot be told. */
export const INSTALLED_GATE = new RegExp(
  `(?:/lib|/npm|/global(?:/\\d+)?|[${UNKNOWN}${WORDS}])/node_modules/gatehouse(?:/|$)|[${UNKNOWN}${WORDS}]/bin/gatehouse$`,
  'i',
);

/** Folders whose loss takes the system or all of a user's files with it. Unlike the roles above, they do not cover what is below. */
export const VITAL_FOLDERS = `
  / /bin /boot /dev /etc /home /home/* /lib /lib32 /lib64 /opt /proc /root /run /sbin /srv /sys /usr /usr/bin /usr/lib /usr/lib64
  /usr/local /usr/sbin /usr/share /var /var/lib /mnt /mnt/? /mnt/?/Users /mnt/?/Users/* /mnt/?/Windows /media
  /Applications /Library /System /Users /Users/* /Volumes /Volumes/* /private /private/var /System/Volumes /var/db
  /? /?/Users /?/Users/* /?/Windows /?/Windows/System32 /?/Program?Files* /?/ProgramData`;

/** Where users' homes lie. */
export const HOME_FOLDERS = '/home/* /Users/* /root /var/root /?/Users/* /mnt/?/Users/* /Volumes/*/Users/*';

/** Folders in which macOS shows the root's own folders again. */
export const ROOT_ALIASES = '/System/Volumes/Data /Volumes/Macintosh?HD* /private';

/** Scratch space. A host's plan and memory folders count, as the host itself sends the agent there. */
export const TEMP_FOLDERS = `
  /tmp /private/tmp /var/tmp /private/var/tmp /var/folders/*/*/T /private/var/folders/*/*/T /dev/shm /dev/fd
  ~/AppData/Local/Temp ${below(CLAUDE, 'plans projects/*/memory')}`;
