import type { ModelSettings } from '../../../core/policy/classifier.ts';
import { anthropicBackend, openAiBackend } from './apis.ts';
import type { Backend, BackendContext } from './backend.ts';
import { claudeBackend, codexBackend, commandBackend } from './programs.ts';

export function connect(settings: ModelSettings, context: BackendContext): Backend {
  switch (settings.backend) {
    case 'anthropic':
      return anthropicBackend(settings, context);
    case 'openai':
      return openAiBackend(settings, context);
    case 'claude':
      return claudeBackend(settings, context);
    case 'codex':
      return codexBackend(settings, context);
    case 'command':
      return commandBackend(settings, context);
  }
}
