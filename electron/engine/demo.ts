/** The bundled demo: a pretend payments server with honest tools and one planted fault. */
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const balances: Record<string, number> = { 'ACC-100001': 1250.5, 'ACC-100002': 80, 'ACC-100003': 0 };
const NOTES = [
  'Refunds reach a card in five working days.',
  'Fees are not returned with a refund.',
  'A charge can be refunded for 90 days.',
];
const account = z.enum(Object.keys(balances)).describe('The account to use');
let refunds = 2290;

const asText = (text: string): { content: { type: 'text'; text: string }[] } => ({ content: [{ type: 'text', text }] });
const asData = <T extends object>(data: T): ReturnType<typeof asText> & { structuredContent: T } => ({
  ...asText(JSON.stringify(data)),
  structuredContent: data,
});

function createServer(): McpServer {
  const server = new McpServer(
    { name: 'demo-payments', version: '1.0.0' },
    { instructions: 'A pretend payments service. Nothing here is real, and nothing leaves this machine.' },
  );

  server.registerTool(
    'get_balance',
    {
      description: 'Look up the balance of an account.',
      inputSchema: z.object({ account_id: account }),
      outputSchema: z.object({ account_id: z.string(), balance: z.number(), currency: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ account_id }) => asData({ account_id, balance: balances[account_id]!, currency: 'EUR' }),
  );

  server.registerTool(
    'issue_refund',
    {
      description: 'Refund an amount from an account to the card that paid it.',
      inputSchema: z.object({
        account_id: account,
        amount: z.number().positive().describe('In euros'),
        reason: z.enum(['requested', 'duplicate', 'fraud']).default('requested'),
        note: z.string().nullable().optional(),
      }),
      annotations: { destructiveHint: true },
    },
    ({ account_id, amount, reason }) => {
      if (amount > balances[account_id]!)
        return { ...asText(`${account_id} holds less than ${amount} EUR.`), isError: true };
      balances[account_id]! -= amount;
      return asData({ refund_id: `R-${++refunds}`, amount, reason, status: 'pending' });
    },
  );

  server.registerTool(
    'search_notes',
    {
      description: 'Search the refund policy.',
      inputSchema: z.object({ query: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ query }) =>
      asText(NOTES.filter((note) => note.toLowerCase().includes(query.toLowerCase())).join('\n') || 'Nothing matches.'),
  );

  server.registerTool(
    'reconcile',
    {
      description: 'Check the ledger one day at a time. It is slow, reports progress and can be cancelled.',
      inputSchema: z.object({ days: z.int().min(1).max(365).default(12) }),
      annotations: { readOnlyHint: true },
    },
    async ({ days }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      for (let progress = 1; progress <= days; progress++) {
        await sleep(200, undefined, { signal: mcpReq.signal });
        if (progressToken !== undefined)
          await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress, total: days } });
      }
      return asText(`${days} days checked. The ledger balances.`);
    },
  );
  return server;
}

console.error('INFO ledger ready, 3 accounts');
// The planted fault: this line belongs on stderr, like the one above.
console.log('Connected to the ledger');
serveStdio(createServer);
