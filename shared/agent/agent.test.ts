import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonSpan } from '../json/span.ts';
import { Masker } from '../secrets/masker.ts';
import { anthropicBody, chatBody } from './bodies.ts';
import { textIn } from './conversation.ts';
import { Given, MAX_GIVEN_LENGTH } from './given.ts';
import { SamplingRequest } from './sampling.ts';
import { NEW_MODEL } from './settings.ts';
import { modelNames } from './tool-names.ts';

const SECRET = 'zq-secret-0123456789';
const masker = new Masker({ TOKEN: SECRET });
const mask = (text: string): string => masker.text(text);
const givenFor = (content: object[], seesImages: boolean = true): Given =>
  new Given(mask, seesImages).result(JsonSpan.of(JSON.stringify({ content })));

test('any tools get legal names that differ', () => {
  const name = fc.oneof(
    fc.constantFrom('', 'a.b', 'a_b', 'a_b_2', 's__a_b', 'x'.repeat(64), 'x'.repeat(65)),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(fc.record({ serverName: fc.constantFrom('s', 't', 'é'), tool: name })), (tools) => {
      const names = modelNames(tools);
      expect(new Set(names).size).toBe(tools.length);
      expect(names.filter((one) => !/^[\w-]{1,64}$/.test(one))).toEqual([]);
    }),
  );
});

test('a legal name stays with its own tool', () => {
  expect(modelNames(['a.b', 'a_b'].map((tool) => ({ serverName: 's', tool })))).toEqual(['a_b_2', 'a_b']);
});

test('no cut leaves a piece of a secret', () => {
  const cuts = fc.constantFrom(MAX_GIVEN_LENGTH, MAX_GIVEN_LENGTH + 20_000);
  fc.assert(
    fc.property(cuts, fc.nat(25), fc.constantFrom('.', '\n', '\u0001'), (cut, back, filler) => {
      const text = filler.repeat(cut - back) + SECRET + filler.repeat(400_000);
      const { content, omissions } = givenFor([{ type: 'text', text }]);
      expect(textIn(content)).not.toContain('z');
      // The placeholder is shorter than the secret.
      expect(textIn(content.slice(0, 1)).length).toBeGreaterThan(MAX_GIVEN_LENGTH - SECRET.length);
      expect(textIn(content.slice(0, 1)).length).toBeLessThanOrEqual(MAX_GIVEN_LENGTH);
      expect(omissions.size).toBe(1);
    }),
    { numRuns: 30 },
  );
});

test('content that a model cannot take is named in its place', () => {
  const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' };
  expect(givenFor([image]).content).toEqual([image]);
  expect(textIn(givenFor([image], false).content)).toContain('images are turned off');
  expect(textIn(givenFor([{ ...image, data: 'data:,AAAA' }]).content)).toContain('it is not base64');
  expect(textIn(givenFor([{ ...image, type: 'audio', mimeType: 'audio/wav' }]).content)).toContain(
    'audio/wav was left out',
  );
  expect(textIn(givenFor([{ type: 'resource', resource: { uri: 'a:b', text: 'inside' } }]).content)).toBe('inside');
  expect(textIn(givenFor([]).content)).toBe('[The result is empty.]');
});

test('a sampling request reaches both APIs with its tools, results, images and numbers', () => {
  const params = `{"maxTokens":99999,"systemPrompt":"Be kind.","toolChoice":{"mode":"required"},
    "tools":[{"name":"a.b","inputSchema":{"type":"object","maximum":9007199254740993}}],"messages":[
    {"role":"user","content":{"type":"image","mimeType":"image/png","data":"AAAA"}},
    {"role":"assistant","content":[{"type":"tool_use","id":"c:1","name":"a.b","input":{"n":1.0}}]},
    {"role":"user","content":[{"type":"tool_result","toolUseId":"c:1","content":[{"type":"text","text":"ok"}]}]}]}`;
  const sampling = new SamplingRequest(params, { ...NEW_MODEL, model: 'm' }, mask);
  const anthropic = anthropicBody('m', sampling.request);
  const chat = chatBody('m', sampling.request, { limit: 'max_tokens', asksForUsage: true });
  expect(JSON.parse(anthropic)).toMatchObject({
    max_tokens: 4096,
    system: 'Be kind.',
    tool_choice: { type: 'any' },
    messages: [
      { content: [{ source: { media_type: 'image/png', data: 'AAAA' } }] },
      { content: [{ id: 'c_1', name: 'a_b' }] },
      { content: [{ tool_use_id: 'c_1', content: [{ text: 'ok' }] }] },
    ],
  });
  expect(JSON.parse(chat).messages).toMatchObject([
    { role: 'system', content: 'Be kind.' },
    { content: [{ image_url: { url: 'data:image/png;base64,AAAA' } }] },
    { tool_calls: [{ id: 'c:1', function: { name: 'a_b', arguments: '{"n":1.0}' } }] },
    { role: 'tool', tool_call_id: 'c:1', content: 'ok' },
  ]);
  for (const body of [anthropic, chat]) expect(body).toContain('"maximum":9007199254740993');
  expect(anthropic).toContain('"input":{"n":1.0}');
  const { calls } = sampling.draftOf({ parts: [{ type: 'use', id: 'c2', name: 'a_b', json: '{"n": 2.0}' }] });
  expect(calls).toEqual([{ id: 'c2', name: 'a.b', json: '{"n":2.0}' }]);
});
