/** The outcomes of the last step when a model is configured. */
export const MODEL_RULES = {
  block: { id: 'classifier.block', summary: 'A model rated the call over the threshold.' },
  unavailable: { id: 'classifier.unavailable', summary: 'The model gave no verdict, so the call is held.' },
  tooLarge: {
    id: 'classifier.too-large',
    summary: 'The call and its scripts do not fit in the prompt, and a model never judges by a part.',
  },
  guarded: {
    id: 'classifier.guarded-file',
    summary:
      "A model cannot hand a credential, the gate's files or a host's settings to a program that is not understood.",
  },
  unseen: {
    id: 'classifier.unseen',
    summary:
      'A model cannot allow code or targets that it does not see, a change in plan mode, or what is unknown under "unknown": "ask".',
  },
  allow: { id: 'classifier.allow', summary: 'A model found nothing to block.' },
} as const;
