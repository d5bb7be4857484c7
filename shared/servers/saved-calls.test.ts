import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyObjectText } from '../../e2e/support/schemas.ts';
import { NO_SAVED_CALLS, parseSavedCalls, withSavedCall } from './saved-calls.ts';

const entry = (name: string) => `{"name":"${name}","tool":"t"}`;

test('after any edits, of a file in any layout, each call reads back as it was typed', () => {
  const start = fc.constantFrom(
    NO_SAVED_CALLS,
    NO_SAVED_CALLS.replaceAll('\n', '\r\n'),
    `{"calls":[${entry('a')},${entry('b')}]}`,
    `{"calls":[${entry('a')}, /* , */ ${entry('b')},]}`,
    `{\n\t"calls": [\n\t\t${entry('a')}, // first\n\t\t${entry('b')} // last\n\t]\n}`,
  );
  const edit = fc.tuple(fc.constantFrom('a', 'b', '$& "c"'), fc.option(anyObjectText, { freq: 2 }));
  fc.assert(
    fc.property(start, fc.array(edit), (first, edits) => {
      let text = first;
      const expected = new Map(parseSavedCalls(text).calls.map((call) => [call.name, call]));
      for (const [name, json] of edits) {
        text = withSavedCall(text, name, json ? { tool: 't', arguments: json } : undefined);
        if (json) expected.set(name, { name, tool: 't', arguments: json });
        else expected.delete(name);
      }
      expect(parseSavedCalls(text)).toEqual({ calls: [...expected.values()], problems: [] });
    }),
  );
});

test('the file is readable', () => {
  expect(withSavedCall(NO_SAVED_CALLS, 'a', { tool: 't', arguments: '{"n":1.0}' })).toBe(`{
  "version": 1,
  "calls": [
    {
      "name": "a",
      "tool": "t",
      "arguments": {
        "n": 1.0
      }
    }
  ]
}
`);
});

test('edits keep comments and line ends', () => {
  const text = `// Ours\r\n{"calls": [\r\n  ${entry('a')},\r\n  // About b\r\n  ${entry('b')}\r\n]}`;
  const edited = withSavedCall(withSavedCall(text, 'a', undefined), 'c', { tool: 't', arguments: '{"n":1}' });
  expect(edited).toMatch(/\/\/ Ours[^]*\/\/ About b/);
  expect(edited).not.toMatch(/[^\r]\n/);
});

test('a bad call loses no other, and a file that is not ours is left alone', () => {
  expect(parseSavedCalls(`{"calls":[7,${entry('a')}]}`)).toEqual({
    calls: [{ name: 'a', tool: 't', arguments: '{}' }],
    problems: ['Call 1 needs a "name" and a "tool".'],
  });
  expect(() => withSavedCall('{"version":2,"calls":[]}', 'a', undefined)).toThrow('newer Tapline');
  expect(() => withSavedCall('{"name":"a package"}', 'a', undefined)).toThrow('no "calls" list');
  expect(() => parseSavedCalls('{\n"calls": [}')).toThrow('line 2');
});
