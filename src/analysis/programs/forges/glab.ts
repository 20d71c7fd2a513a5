import { FETCHED } from '../../../core/text/holes.ts';
import type { Program } from '../program.ts';
import { followApi } from './api.ts';
import { clones, type Detail, type Forge, followForge, upload } from './forge.ts';

const HOST = 'gitlab.com';

const TABLE: Forge['table'] = {
  names: ['glab'],
  commands: {
    inert: ['$', 'help|version|completion', 'alias list'],
    read: [
      'mr view|show|list|ls|diff|issues|approvers',
      'issue|incident|release|milestone|label|schedule|iteration|deploy-key|ssh-key view|list|ls|get',
      'ci|pipe|pipeline list|status|view|get|trace',
      'repo|project view|list|ls|search|contributors|clone',
      'auth status',
      'user events',
    ],
    change: [
      'mr create|new|update|note|comment|approve|revoke|close|reopen|rebase|subscribe|unsubscribe|todo',
      'issue|incident create|new|update|note|comment|close|reopen|subscribe|unsubscribe',
      'ci|pipe|pipeline run|retry|trigger|cancel',
      'repo|project create|fork|update',
      'label|milestone|schedule|snippet create|edit|update|run',
      'variable set|update',
    ],
    configure: ['auth login|logout', 'config set', 'alias set|delete'],
    reveal: [
      'auth status --show-token|-t',
      'config get *token',
      'variable get|export|list|ls',
      'token create|rotate',
      'auth git-credential',
    ],
    persist: ['ssh-key|deploy-key add'],
    destroy: ['* delete|del|remove|rm', 'token revoke', 'repo|project transfer'],
    publish: ['release create|upload', 'repo|project publish'],
    merge: ['mr merge|accept'],
  },
  flags: {
    text: '-R --repo --title -d --description -m --message -N --notes --name --ref -b --branch --output',
    switch: '--help --show-token',
    upload: '--notes-file --variables-file --variables-from',
  },
  otherFlags: 'harmless',
};

function uploadsFrom(start: number): Detail {
  return (command, _, operands) => upload(command, operands.slice(start));
}

const DETAILS: Forge['details'] = {
  'repo clone': clones(HOST),
  'project clone': clones(HOST),
  'mr diff': () => FETCHED,
  'snippet create': uploadsFrom(0),
  'release create': uploadsFrom(1),
  'release upload': uploadsFrom(1),
};

export const GLAB: Program = {
  names: ['glab'],
  handler: (command) =>
    command.args[0] === 'api'
      ? followApi(command, HOST)
      : followForge(command, { table: TABLE, host: HOST, details: DETAILS }),
  examples: {
    allow: ['glab mr view 12 --comments', 'glab ci status', 'glab api projects/1/merge_requests'],
    pass: ['glab mr create --fill', 'glab mr checkout 12'],
    ask: [
      'glab mr merge 12',
      'glab api -X PUT projects/1/merge_requests/12/merge',
      'glab variable get DEPLOY_KEY',
      'glab api projects/1/variables',
      'glab repo delete a/b',
    ],
    deny: ['glab snippet create --title x .env'],
  },
};
