import { Document, visit, type ToStringOptions } from 'yaml';

/** Every scalar stays on one line, so that it can be indented and spliced in anywhere. */
const ONE_LINE: ToStringOptions = {
  lineWidth: 0,
  doubleQuotedAsJSON: true,
  singleQuote: false,
  flowCollectionPadding: false,
};

/** As people write the config: maps as blocks, and lists in brackets. */
export function blockLines(map: Record<string, unknown>): string[] {
  const document = new Document(map, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, list) => void (list.flow = true),
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && /[\n\r]|^(?:<<|---|\.\.\.|%)/.test(scalar.value))
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString(ONE_LINE).slice(0, -1).split('\n');
}

export function blockValue(value: unknown): string {
  return blockLines({ k: value })[0]!.slice('k: '.length);
}

export function flowValue(value: unknown): string {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return blockValue([value]).slice(1, -1);
  const pairs = Object.entries(value).map(flowPair);
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

export function flowPair([key, value]: [string, unknown]): string {
  return `${flowValue(key)}: ${flowValue(value)}`;
}
