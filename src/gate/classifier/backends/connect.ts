import type { ModelSettings } from '../../../core/policy/classifier.ts';
import { anthropicBackend, openAiBackend } from './apis.ts';
import type { Backend, Surroundings } from './backend.ts';
import { claudeBackend, codexBackend, commandBackend } from './programs.ts';

export function connect(settings: ModelSettings, surroundings: Surroundings): Backend {
  switch (settings.backend) {
    case 'anthropic':
      return anthropicBackend(settings, surroundings);
    case 'openai':
      return openAiBackend(settings, surroundings);
    case 'claude':
      return claudeBackend(settings, surroundings);
    case 'codex':
      return codexBackend(settings, surroundings);
    case 'command':
      return commandBackend(settings, surroundings);
  }
}
