/** What the mutations of a GraphQL request do, by their names, from the most to the least severe. */
const MUTATIONS = [
  [/\b(?:mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeBranch|mergeRequestAccept)\b/, 'merge'],
  [/\breleaseCreate\b/, 'publish'],
  [/\b(?:createDeployment|approveDeployments)\b/, 'deploy'],
  [
    /\b(?:delete[A-Z_]\w*|destroy[A-Z]\w*|\w+(?:Delete|Destroy)|updateRefs?|createCommitOnBranch|archiveRepository)\s*\(/,
    'destroy',
  ],
] as const;

/** The most severe thing that a request's mutations are known to do; `undefined` if they merely change something. */
export function mutationAction(query: string): (typeof MUTATIONS)[number][1] | undefined {
  return MUTATIONS.find(([pattern]) => pattern.test(query))?.[1];
}
