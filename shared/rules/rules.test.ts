import { expect, test } from 'vitest';
import { overTools } from '../../e2e/support/rules.ts';
import { ALL_RULES } from './all-rules.ts';
import { COST_RULES } from './cost-rules.ts';
import { type Fired, groupsOf, matrixOf } from './findings.ts';
import { manualOfRules } from './manual.ts';
import { asJUnit, asSarif } from './reports.ts';

const rule = { id: 'x/y', severity: 'warning', title: 'T', fix: 'F', source: 'https://example.com' } as const;
const fired = (found: Partial<Fired['found']>): Fired => ({ rule, found: { message: 'm', ...found }, count: 1 });
const severities = (found: Partial<Fired['found']>, options = {}) =>
  groupsOf([fired(found)], options).map(({ severity }) => severity);

test('the manual is what the rules say', () => expect(manualOfRules()).toMatchFileSnapshot('../../docs/rules.md'));

test('every rule has its own id, a fix and a source', () => {
  expect(new Set(ALL_RULES.map(({ id }) => id)).size).toBe(ALL_RULES.length);
  expect(
    ALL_RULES.filter(
      ({ id, fix, source }) => !/^[a-z]+\/[a-z\d-]+$/.test(id) || !fix || !source.startsWith('https://'),
    ),
  ).toEqual([]);
});

test('a rejection is an error only for a named target, and never when doubtful', () => {
  const rejected = { targets: ['openai' as const], effect: 'rejected' as const };
  expect(severities(rejected)).toEqual(['warning']);
  expect(severities(rejected, { targets: ['openai'] })).toEqual(['error']);
  expect(severities(rejected, { targets: ['cursor'] })).toEqual([]);
  expect(severities({ ...rejected, isDoubtful: true }, { targets: ['openai'] })).toEqual(['warning']);
  expect(severities({ ...rejected, effect: 'altered' }, { targets: ['openai'] })).toEqual(['note']);
  expect(severities({}, { targets: ['cursor'] })).toEqual(['warning']);
});

test('a rule is silenced for a server or for one tool', () => {
  expect(severities({ tool: 'a' }, { silenced: [{ rule: 'x/y' }] })).toEqual([]);
  expect(severities({ tool: 'a' }, { silenced: [{ rule: 'x/y', tool: 'a' }] })).toEqual([]);
  expect(severities({ tool: 'b' }, { silenced: [{ rule: 'x/y', tool: 'a' }] })).toEqual(['warning']);
  expect(severities({}, { silenced: [{ rule: 'x/y', tool: 'a' }] })).toEqual(['warning']);
});

test('in the matrix a rejection outweighs a change', () => {
  const all = (['rejected', 'altered'] as const).map((effect) => fired({ tool: 'a', targets: ['anthropic'], effect }));
  expect(matrixOf(all, []).get('a')!.slice(0, 2)).toEqual(['rejected', 'accepted']);
  const ofCatalog = fired({ targets: ['anthropic'], effect: 'rejected' });
  expect(matrixOf([ofCatalog], [{ name: 'b' }]).get('b')![0]).toBe('rejected');
});

test("a server's text stays text in SARIF and JUnit", () => {
  const groups = groupsOf([fired({ message: '</failure>\0 [click](http://x) {0}' })], {});
  const checked = { groups, subject: 'a "b".json', failOn: 'warning', version: '1', command: 'check' } as const;
  expect(asJUnit(checked)).toContain('>&#60;/failure&#62;\\u0000 [click]');
  const [result] = JSON.parse(asSarif(checked)).runs[0].results;
  expect(result.message.text).toContain('\\[click\\](http://x) {{0}}');
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe('a%20%22b%22.json');
});

test.each([
  [1, 7000, []],
  [1, 9000, ['cost/heavy-tool']],
  [11, 7000, []],
  [12, 7000, ['cost/heavy-catalog']],
])('%i tools of %i characters raise %j', (count, length, expected) => {
  const tools = Array.from({ length: count }, () => ({ name: 't', description: 'x'.repeat(length) }));
  expect(overTools(COST_RULES, tools).map((one) => one.rule)).toEqual(expected);
});
