/** What a catalog takes from a model's context before the first word is said. */
import { formatCount } from '../format.ts';
import { type Catalog, type Report, rulesOf, type RuleSet, type Tool } from './rule.ts';
import { estimateTokens } from './tool.ts';

/** Tapline's own thresholds: about 1% and 10% of a context of 200,000 tokens. */
const HEAVY_TOOL_TOKENS = 2000;
const HEAVY_CATALOG_TOKENS = 20_000;
const SOURCE = 'https://platform.claude.com/docs/en/agents-and-tools/tool-use/define-tools';

const RULES = rulesOf('cost', {
  'heavy-tool': {
    severity: 'note',
    title: `A tool costs over ${formatCount(HEAVY_TOOL_TOKENS)} tokens`,
    fix: 'Shorten its descriptions, drop unused definitions, or split it.',
    source: SOURCE,
  },
  'heavy-catalog': {
    severity: 'warning',
    title: `The catalog costs over ${formatCount(HEAVY_CATALOG_TOKENS)} tokens`,
    fix: 'Offer fewer tools, or let users choose among sets of them.',
    source: SOURCE,
  },
});

/** A model is given the name, the description and the input schema. */
export function tokensOfTool({ value: { name, description, inputSchema }, json }: Tool): number {
  try {
    return estimateTokens(JSON.stringify({ name, description, inputSchema }).length);
  } catch {
    // Too deep to write out again.
    return estimateTokens(json.length);
  }
}

function checkCatalog({ tools }: Catalog, report: Report): void {
  let total = 0;
  for (const tool of tools) {
    const tokens = tokensOfTool(tool);
    total += tokens;
    if (tokens > HEAVY_TOOL_TOKENS)
      report(RULES['heavy-tool'], {
        tool: tool.name,
        message: `It takes about ${formatCount(tokens)} tokens, by estimate.`,
      });
  }
  if (total > HEAVY_CATALOG_TOKENS)
    report(RULES['heavy-catalog'], {
      message: `A host that loads every tool spends about ${formatCount(total)} tokens on them in each request, by estimate.`,
    });
}

export const COST_RULES: RuleSet = { name: 'Context cost', rules: Object.values(RULES), checkCatalog };
