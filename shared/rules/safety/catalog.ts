/** What a model reads before it calls anything. */
import { oneLine } from '../../format.ts';
import { asObject } from '../../json/value.ts';
import { kindOfSecretIn } from '../../secrets/shapes.ts';
import type { Catalog, CatalogCheck, Found, Report, Tool } from '../rule.ts';
import { nodesIn, SIDES } from '../tool.ts';
import { SAFETY } from './rules.ts';
import { visitStrings } from './strings.ts';
import { checkText } from './text.ts';

const PROSE_OF_TOOL = ['name', 'title', 'description', 'annotations'];
const PROSE_OF_SCHEMA = ['title', 'description', 'default', 'const', 'enum', 'examples', 'example', '$comment'];

function checkProse(text: string, subject: string, place: () => Omit<Found, 'message'>, report: Report): void {
  checkText(text, subject, place, report);
  const kind = kindOfSecretIn(text);
  if (kind) report(SAFETY['secret-in-definition'], { message: `${subject} seems to hold ${kind}.`, ...place() });
}

function checkTool(tool: Tool, report: Report): void {
  const checkFields = (holder: unknown, fields: string[], pointer: string): void => {
    for (const field of fields) {
      const value = asObject(holder)[field];
      if (value !== undefined)
        visitStrings(value, `${pointer}/${field}`, (text, at) =>
          checkProse(text, `The "${field}" field`, () => ({ tool: tool.name, pointer: at() }), report),
        );
    }
  };
  checkFields(tool.value, PROSE_OF_TOOL, '');
  for (const side of SIDES)
    for (const { value, pointer, name } of nodesIn(tool, side)) {
      if (name) checkText(name, 'A property’s name', () => ({ tool: tool.name, pointer }), report);
      checkFields(value, PROSE_OF_SCHEMA, pointer);
    }
}

export const checkCatalog: CatalogCheck = ({ tools, instructions }, report) => {
  if (typeof instructions === 'string')
    checkProse(instructions, 'The text of the server’s instructions', () => ({}), report);
  for (const tool of tools) checkTool(tool, report);
};

export function reportCollisions(
  catalog: Catalog,
  others: { serverName: string; names: string[] }[],
  report: Report,
): void {
  const servers = others.map(({ serverName, names }) => ({ serverName, names: new Set(names) }));
  const named = catalog.tools.filter(({ value }) => typeof value.name === 'string');
  for (const name of new Set(named.map((tool) => tool.name))) {
    const owners = servers.filter(({ names }) => names.has(name)).map(({ serverName }) => serverName);
    if (owners.length > 0)
      report(SAFETY['name-collision'], {
        message: `“${oneLine(name, 80)}” is also a tool of ${oneLine(owners.join(', '), 120)}.`,
        tool: name,
        pointer: '/name',
      });
  }
}
