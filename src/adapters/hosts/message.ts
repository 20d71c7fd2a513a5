const CITATION = /\[layer (\w+), rule ([^\s,[\]]+)(?:[\s,][^[\]]*)?\]$/;

/** The layer and rule that a message of `messageFor` cites at its end. */
export function citationIn(message: string): { readonly layer: string; readonly rule: string } | undefined {
  const [, layer, rule] = message.match(CITATION) ?? [];
  return layer && rule ? { layer, rule } : undefined;
}
