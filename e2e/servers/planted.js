/** A library catalogue on the 1.x SDK with one planted fault in each read-only tool but `hours`. It shares nothing with the probe. */
import fs from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';

const said = (text) => ({ content: [{ type: 'text', text }] });
const refused = (text) => ({ ...said(text), isError: true });
const later = (work) => new Promise((resolve) => setImmediate(() => resolve(work())));

const TOOLS = {
  hours: { input: z.object({ day: z.enum(['mon', 'sat']) }), run: ({ day }) => said(day === 'mon' ? '9-17' : '10-13') },
  // Dies on half of a surrogate pair, which cutting a character outside the BMP leaves.
  initials: {
    input: z.object({ author: z.object({ family: z.string(), given: z.string().optional() }) }),
    run: ({ author }) => later(() => said([...author.family].map((letter) => encodeURIComponent(letter[0])).join(''))),
  },
  // Spins for ever on a page size of zero.
  pages: {
    input: z.object({ shelf: z.string().max(8), size: z.int().min(0).max(50).optional() }),
    run({ size = 10 }) {
      let count = 0;
      for (let at = 0; at < 100; at += size) count++;
      return said(`${count} pages`);
    },
  },
  // The mean of no ratings is NaN, which JSON writes as null.
  mean_rating: {
    input: z.object({ ratings: z.array(z.int().min(1).max(5)) }),
    output: z.object({ mean: z.number() }),
    run({ ratings }) {
      const structuredContent = { mean: ratings.reduce((sum, rating) => sum + rating, 0) / ratings.length };
      return { ...said(JSON.stringify(structuredContent)), structuredContent };
    },
  },
  // Pastes the title into JSON, and shows the stack when a quote breaks it.
  by_title: {
    input: z.object({ title: z.string(), exact: z.boolean().optional() }),
    run({ title }) {
      try {
        return said(JSON.parse(`{"title":"${title}"}`).title.slice(0, 40));
      } catch (error) {
        return refused(error.stack);
      }
    },
  },
  // Publishes a maximum, and does not hold to it.
  newest: {
    input: z.object({ count: z.int().min(1).max(20) }),
    enforced: z.object({ count: z.int().min(1) }),
    run: ({ count }) => said(`${count} books`),
  },
  // Notes each call in the file that it was given, so that a test can see that there was none.
  withdraw: {
    writes: true,
    input: z.object({ isbn: z.string() }),
    run: () => (fs.appendFileSync(process.argv[2], 'called\n'), said('Withdrawn')),
  },
};

const server = new Server({ name: 'library', version: '1.0.0' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(TOOLS).map(([name, { input, output, writes }]) => ({
    name,
    inputSchema: z.toJSONSchema(input, { io: 'input' }),
    outputSchema: output && z.toJSONSchema(output),
    annotations: { readOnlyHint: !writes },
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  const { input, enforced = input, run } = TOOLS[params.name];
  const { data, error } = enforced.safeParse(params.arguments ?? {});
  return error ? refused(z.prettifyError(error)) : run(data);
});
await server.connect(new StdioServerTransport());
