/** A modern server with the tasks extension, on no SDK. `report` asks one question on its way; `forever` never ends. */
import readline from 'node:readline';

const cached = { ttlMs: 0, cacheScope: 'private' };
const tasks = new Map();
const stateOf = (taskId) => ({
  taskId,
  createdAt: '2026-01-01T00:00:00Z',
  lastUpdatedAt: '2026-01-01T00:00:00Z',
  ttlMs: null,
  pollIntervalMs: 50,
  ...tasks.get(taskId),
});
const question = {
  method: 'elicitation/create',
  params: { message: 'Which year?', requestedSchema: { type: 'object', properties: { year: { type: 'integer' } } } },
};

const METHODS = {
  'server/discover': () => ({
    ...cached,
    supportedVersions: ['2026-07-28'],
    capabilities: { tools: {}, extensions: { 'io.modelcontextprotocol/tasks': {} } },
  }),
  'tools/list': () => ({
    ...cached,
    tools: ['report', 'forever', 'nag'].map((name) => ({ name, inputSchema: { type: 'object' } })),
  }),
  'tools/call': ({ name }) => {
    if (name === 'nag') return { resultType: 'input_required', inputRequests: { again: question } };
    const taskId = `${name}-${tasks.size}`;
    tasks.set(
      taskId,
      name === 'report'
        ? { status: 'input_required', inputRequests: { when: question } }
        : { status: 'working', statusMessage: 'Still at it' },
    );
    return { ...stateOf(taskId), resultType: 'task', status: 'working', inputRequests: undefined };
  },
  'tasks/get': ({ taskId }) => stateOf(taskId),
  'tasks/update': ({ taskId, inputResponses }) => {
    tasks.set(taskId, {
      status: 'completed',
      result: { content: [{ type: 'text', text: `Report for ${inputResponses.when.content?.year}` }] },
    });
  },
  'tasks/cancel': ({ taskId }) => void tasks.set(taskId, { status: 'cancelled' }),
};

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { resultType: 'complete', ...METHODS[method](params) } }));
});
