/** A model's turn as each API streams it. */
export interface Said {
  thinking?: string;
  text?: string;
  calls?: [name: string, json: string][];
  isCutOff?: boolean;
  /** In place of a proper end. */
  ending?: 'hang' | 'drop' | 'overloaded';
  hasNoUsage?: boolean;
}

export const signatureOf = (thinking: string) => Buffer.from(thinking).toString('base64');

const piecesOf = (text = '') => text.match(/[^]{1,7}/g) ?? [];
const event = (type: string, rest = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;

export function* anthropicEvents({ thinking, text, calls = [], isCutOff, ending }: Said, serial: number) {
  const usage = { input_tokens: 70, cache_read_input_tokens: 30, cache_creation_input_tokens: null, output_tokens: 1 };
  yield event('message_start', {
    message: { id: `msg_${serial}`, type: 'message', role: 'assistant', content: [], stop_reason: null, usage },
  });
  yield event('ping');
  const blocks: [start: object, deltas: object[]][] = [];
  if (thinking)
    blocks.push([
      { type: 'thinking', thinking: '', signature: '' },
      [
        ...piecesOf(thinking).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
        { type: 'signature_delta', signature: signatureOf(thinking) },
      ],
    ]);
  if (text)
    blocks.push([{ type: 'text', text: '' }, piecesOf(text).map((piece) => ({ type: 'text_delta', text: piece }))]);
  for (const [index, [name, json]] of calls.entries())
    blocks.push([
      { type: 'tool_use', id: `toolu_${serial}_${index}`, name, input: {} },
      ['', ...piecesOf(json)].map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
    ]);
  for (const [index, [start, deltas]] of blocks.entries()) {
    yield event('content_block_start', { index, content_block: start });
    for (const delta of deltas) yield event('content_block_delta', { index, delta });
    yield event('content_block_stop', { index });
  }
  if (ending === 'overloaded') yield event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  if (ending) return;
  const reason = isCutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  yield event('message_delta', { delta: { stop_reason: reason, stop_sequence: null }, usage: { output_tokens: 20 } });
  yield event('message_stop');
}

export function* chatEvents(
  { thinking, text, calls = [], isCutOff, ending, hasNoUsage }: Said,
  serial: number,
  request: any,
) {
  const head = { id: `chatcmpl-${serial}`, object: 'chat.completion.chunk', model: request.model };
  const chunk = (delta: object, reason: string | null = null) =>
    data({ ...head, choices: [{ index: 0, delta, finish_reason: reason }], usage: null });
  yield chunk({ role: 'assistant', content: '' });
  for (const piece of piecesOf(thinking)) yield chunk({ reasoning_content: piece });
  for (const piece of piecesOf(text)) yield chunk({ content: piece });
  for (const [index, [name, json]] of calls.entries()) {
    yield chunk({
      tool_calls: [{ index, id: `call_${serial}_${index}`, type: 'function', function: { name, arguments: '' } }],
    });
    for (const piece of piecesOf(json)) yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  if (ending === 'overloaded')
    yield data({ error: { message: 'Overloaded', type: 'server_error', param: null, code: null } });
  if (ending) return;
  yield chunk({}, isCutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop');
  if (request.stream_options?.include_usage && !hasNoUsage)
    yield data({ ...head, choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } });
  yield 'data: [DONE]\n\n';
}
