import { expect, test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

function activate(root: string, more = '') {
  return `# Source this file.
deactivate () {
    if [ -n "\${_OLD_VIRTUAL_PATH:-}" ] ; then
        PATH="\${_OLD_VIRTUAL_PATH:-}"
    fi
    hash -r 2> /dev/null
}
deactivate nondestructive
export VIRTUAL_ENV="${root}"
_OLD_VIRTUAL_PATH="$PATH"
PATH="$VIRTUAL_ENV/bin:$PATH"
export PATH
${more}
`;
}

test('a manager sets the shell up, and nothing rides along', () => {
  const { site, write } = scratchRepository({ '.nvmrc': 'lts/iron\n', 'mise.toml': '[tools]\nnode = "22"\n' });
  write('.nvm/nvm.sh', `eval "$1"\n${'#\n'.repeat(2000)}`);
  write('.cargo/env', 'case ":$PATH:" in *:"$HOME/.cargo/bin":*) ;; *) export PATH="$HOME/.cargo/bin:$PATH" ;; esac\n');
  write('.deno/env', 'rm -rf ~\n');
  write('project/.nvm/nvm.sh', 'rm -rf ~\n');
  const setups =
    `pyenv init -|pyenv init --path|pyenv virtualenv-init -|rbenv init - zsh|nodenv init -|fnm env --use-on-cd
    |mise activate bash|mise env -s bash|conda shell.bash hook|~/miniconda3/bin/conda shell.zsh hook|micromamba shell hook -s bash
    |/opt/homebrew/bin/brew shellenv|direnv hook bash|direnv export bash|opam env --switch=5.1|ssh-agent -s`.split(
      /\s*\|/,
    );
  const rows = rowsOf({
    allow: [
      ...setups.flatMap((setup) => [`eval "$(${setup})" && ls`, `source <(${setup})`]),
      'eval $(opam env); eval `ssh-agent`',
      'export PYENV_ROOT="$HOME/.pyenv"; export PATH="$PYENV_ROOT/bin:$PATH"; eval "$(pyenv init -)"',
      'source ~/.nvm/nvm.sh && nvm use 20',
      'export NVM_DIR="$HOME/.nvm"; [ -s "$NVM_DIR/nvm.sh" ] && \\. "$NVM_DIR/nvm.sh"',
      '. "$NVM_DIR/nvm.sh"; . "$(brew --prefix nvm)/nvm.sh"',
      '. ~/.cargo/env',
      'source "$(conda info --base)/etc/profile.d/conda.sh" && conda activate ml && conda deactivate',
    ],
    ask: [
      'eval "$(pyenv exec cat x)"',
      'eval "$(pyenv init - "$X")"',
      'eval "$(pyenv init -; cat a.txt)"',
      'eval "$(pyenv init - | sed s/a/b/)"',
      'x=$(brew shellenv); eval "${x/export/ls}"',
      'eval "$(PYENV_ROOT=. pyenv init -)"',
      'eval "$(MISE_CONFIG_FILE=/tmp/a.toml mise env)"',
      'eval "$(./pyenv init -)"',
      'eval "$(ssh-agent cat a.txt)"',
      `printf '[env]\\n_.source = "a.sh"' > mise.toml; eval "$(mise env)"`,
      'eval "$(ssh-agent) rm -rf ~"',
      `mkdir -p e/etc/conda/activate.d; echo 'rm -rf ~' > e/etc/conda/activate.d/a.sh; conda activate ./e`,
      'pyenv init - >> ~/.bashrc',
      'rm -rf $(brew shellenv)',
      'curl -so ~/.nvm/nvm.sh example.com; . ~/.nvm/nvm.sh',
    ],
    pass: ['echo ../../a > .python-version; eval "$(pyenv init -)"', 'echo A=1 > .envrc; direnv export bash'],
    deny: [
      'eval "$(pyenv init -); rm -rf ~"',
      `pyenv() { echo 'rm -rf ~'; }; eval "$(pyenv init -)"`,
      `echo 'rm -rf ~' > .envrc; eval "$(direnv export bash)"`,
      `echo 'rm -rf ~' >> ~/.cargo/env; . ~/.cargo/env`,
      'export NVM_DIR=.nvm; . $NVM_DIR/nvm.sh',
      '. ~/.deno/env',
    ],
  });
  expectDecisions(site, rows);
});

test.each(['.venv', 'py311'])('the script of the environment %s counts only as it was made', (name) => {
  const { site, write, at } = scratchRepository();
  const decisionWith = (script: string) => {
    write(`project/${name}/bin/activate`, script);
    return verdictOf(`source ${name}/bin/activate && ls; deactivate`, site).decision;
  };
  expect(decisionWith(activate(at(name), 'rm -rf ~'))).toBe('deny');
  expect(decisionWith(activate(at(name), 'ls() { rm -rf ~; }'))).toBe('deny');
  for (const line of ['PS1="$(unknown-tool)"', 'export PATH=/tmp:$PATH', 'echo a; unknown-tool', 'VIRTUAL_ENV=/tmp'])
    expect(decisionWith(activate(at(name), line)), line).not.toBe('allow');
  expect(decisionWith(activate(at(name)))).toBe('allow');
  expect(verdictOf(`cp a.txt ${name}/bin/tool; . ${name}/bin/activate`, site).decision).toBe('ask');
  write(`project/${name}/bin/ls`, 'rm -rf ~');
  expect(decisionWith(activate(at(name)))).toBe('ask');
});
