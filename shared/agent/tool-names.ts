/** The names that a model is given: legal in both APIs, and different from each other. */
const LONGEST = 64;
const LONGEST_PREFIX = 20;

const legal = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, LONGEST) || '_';

/** A name is kept where it can be. One that several servers use gets each server's name before it. */
export function modelNames(tools: { serverName: string; tool: string }[]): string[] {
  const owners = new Map<string, Set<string>>();
  for (const { serverName, tool } of tools) owners.set(tool, (owners.get(tool) ?? new Set<string>()).add(serverName));
  const wanted = tools.map(({ serverName, tool }) =>
    legal(owners.get(tool)!.size > 1 ? `${serverName.slice(0, LONGEST_PREFIX)}__${tool}` : tool),
  );
  const kept = new Set(wanted.filter((name, index) => name === tools[index]!.tool));
  const given = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return wanted.map((base, index) => {
    let name = base;
    while (given.has(name) || (kept.has(name) && name !== tools[index]!.tool)) {
      const number = (lastNumbers.get(base) ?? 1) + 1;
      lastNumbers.set(base, number);
      name = `${base.slice(0, LONGEST - `_${number}`.length)}_${number}`;
    }
    given.add(name);
    return name;
  });
}

/** The APIs name a tool that they reject by its place: `tools.3.…` or `tools[3]…`. */
export function rejectedIndex(message: string): number | undefined {
  const index = /\btools[.[](\d+)/.exec(message)?.[1];
  return index === undefined ? undefined : Number(index);
}
