/** A registry's server.json, as entries of the kind that hosts keep. */
import { asArray, asObject, asString, type JsonObject } from '../json/value.ts';
import type { Expander } from './expander.ts';
import { textOf } from './text-of.ts';

/** Older files are in snake_case. */
const get = (object: JsonObject, key: string): unknown =>
  object[key] ?? object[key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];

export const isRegistryFile = (config: JsonObject): boolean =>
  typeof config.name === 'string' && (Array.isArray(config.packages) || Array.isArray(config.remotes));

function fill(text: string, variables: unknown, expander: Expander): string {
  return text.replace(/\{([^{}]+)\}/g, (whole, name: string) => {
    const variable = asObject(variables)[name];
    return Object.hasOwn(asObject(variables), name)
      ? (valueOf({ name, isRequired: true, ...asObject(variable) }, expander) ?? '')
      : whole;
  });
}

/** Undefined for an optional input that has no value. */
function valueOf(input: JsonObject, expander: Expander): string | undefined {
  const value = asString(input.value) ?? asString(input.default);
  if (value !== undefined) return fill(value, input.variables, expander);
  const name = textOf(input.name ?? get(input, 'valueHint') ?? 'value', 'The name of an input').replace(/^-+/, '');
  return get(input, 'isRequired')
    ? expander.variable(name, undefined, get(input, 'isSecret') ? true : undefined)
    : undefined;
}

function pairsOf(inputs: unknown, expander: Expander): Record<string, string> {
  return Object.fromEntries(
    asArray(inputs)
      .map(asObject)
      .map((input) => [input.name, valueOf(input, expander)])
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [textOf(name, 'The name of a variable or header'), value]),
  ) as Record<string, string>;
}

function argumentsOf(inputs: unknown, expander: Expander): string[] {
  return asArray(inputs)
    .map(asObject)
    .flatMap((input) => {
      const value = valueOf(input, expander);
      if (value === undefined) return [];
      return input.type === 'named' ? [textOf(input.name, 'The name of an argument'), value] : [value];
    });
}

const kindOf = (one: JsonObject): string =>
  (asString(get(one, 'registryType') ?? get(one, 'registryName')) ?? 'unknown').replace('docker', 'oci');

function packageEntry(one: JsonObject, expander: Expander): JsonObject {
  const kind = kindOf(one);
  const transport = textOf(asObject(one.transport).type ?? 'stdio', 'The type of the transport');
  if (transport !== 'stdio') throw new Error(`This package serves ${transport}. Start it yourself, and add its URL.`);
  const id = textOf(one.identifier ?? one.name, '"identifier"');
  const version = asString(one.version);
  const env = pairsOf(get(one, 'environmentVariables'), expander);
  const launchers: Record<string, [command: string, before: string[], subject: string[]]> = {
    npm: ['npx', ['-y'], [version ? `${id}@${version}` : id]],
    pypi: ['uvx', [], [version ? `${id}@${version}` : id]],
    oci: [
      'docker',
      ['run', '-i', '--rm', ...Object.keys(env).flatMap((name) => ['-e', name])],
      [version && !/[:@][^/]*$/.test(id) ? `${id}:${version}` : id],
    ],
    nuget: ['dnx', [], [version ? `${id}@${version}` : id, '--yes', '--']],
  };
  if (!Object.hasOwn(launchers, kind)) throw new Error(`Tapline has no launcher for a package of type ${kind}.`);
  const [command, before, subject] = launchers[kind]!;
  const runtime = argumentsOf(get(one, 'runtimeArguments'), expander).filter(
    (word) => word === '-e' || !before.slice(0, 3).includes(word),
  );
  return {
    command: get(one, 'runtimeHint') ?? command,
    args: [...before, ...runtime, ...subject, ...argumentsOf(get(one, 'packageArguments'), expander)],
    env,
  };
}

/** Each way of running the server, under its name, as a function that makes the entry. */
export function registryEntries(config: JsonObject): [name: string, make: (expander: Expander) => JsonObject][] {
  const name = String(config.name).split('/').at(-1)!;
  const ways = [
    ...asArray(config.packages)
      .map(asObject)
      .map((one) => [kindOf(one), (expander: Expander) => packageEntry(one, expander)] as const),
    ...asArray(config.remotes)
      .map(asObject)
      .map(
        (one) =>
          [
            asString(one.type ?? get(one, 'transportType')) ?? 'remote',
            (expander: Expander) => ({
              url: fill(textOf(one.url, 'The URL'), one.variables, expander),
              headers: pairsOf(one.headers, expander),
            }),
          ] as const,
      ),
  ];
  return ways.map(([kind, make], index) => [index === 0 ? name : `${name}-${kind}`, make]);
}
