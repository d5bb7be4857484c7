/** Expands a config's variables as its host would. What is secret, or still unknown, becomes a placeholder. */
import { asObject, asString } from '../json/value.ts';
import { isSecretName } from '../secrets/conceal.ts';
import { freeLabel, placeholderOf, type Secrets } from '../secrets/masker.ts';
import type { Host } from './hosts.ts';

/** What an importer may know of the machine. */
export interface Surroundings {
  variables: Record<string, string | undefined>;
  home: string;
  /** The project that the config belongs to. */
  folder: string;
  separator: string;
  /** Makes a path whole, from `folder`. */
  resolve(path: string): string;
  readText(path: string): string;
  parseEnv(text: string): Record<string, string>;
}

const REFERENCE = /\$\{([^{}]+)\}|\$([A-Za-z_]\w*)|%([A-Za-z_]\w*)%/g;

export class Expander {
  /** The values behind the placeholders. One with no value here is asked for before the server starts. */
  readonly secrets: Secrets = {};

  constructor(
    private readonly host: Host,
    private readonly surroundings: Surroundings,
    /** VS Code's `inputs`. */
    private readonly inputs: unknown[] = [],
  ) {}

  variable(name: string, fallback?: string, isSecret: boolean = isSecretName(name)): string {
    const { variables, folder } = this.surroundings;
    // Claude Code sets this one itself.
    const set = name === 'CLAUDE_PROJECT_DIR' ? folder : asString(variables[name]);
    const value = set || fallback;
    if (value === undefined) return set ?? this.unknown(name);
    return isSecret && value ? this.secret(name, value) : value;
  }

  unknown(name: string): string {
    return placeholderOf(freeLabel({}, name, ''));
  }

  expand(text: string): string {
    const { syntax } = this.host;
    const expanded = text.replace(REFERENCE, (whole, braced?: string, bare?: string, percent?: string) => {
      if (braced === undefined)
        return syntax.includes('$NAME') && (bare ?? this.surroundings.separator === '\\')
          ? this.variable((bare ?? percent)!)
          : whole;
      const [, name, fallback] = /^([A-Za-z_]\w*)(?::-([^]*))?$/.exec(braced) ?? [];
      const editors = syntax.includes('${env:NAME}') ? this.editorVariable(braced) : undefined;
      return editors ?? (name && syntax.includes('${NAME}') ? this.variable(name, fallback) : whole);
    });
    return syntax.includes('${env:NAME}') ? expanded.replace(/^~(?=$|[\\/])/, () => this.surroundings.home) : expanded;
  }

  private editorVariable(reference: string): string | undefined {
    const { home, folder, separator, readText, resolve } = this.surroundings;
    const [, kind, name = ''] = /^(env|file|input):(.+)$/.exec(reference) ?? [];
    if (kind === 'env') return this.variable(name);
    if (kind === 'file') return this.secret(name.split(/[\\/]/).at(-1)!, readText(resolve(name)).trim());
    if (kind === 'input') {
      const input = asObject(this.inputs.find((one) => asObject(one).id === name));
      return (input.password ? undefined : asString(input.default)) ?? this.unknown(name);
    }
    const places = {
      userHome: home,
      workspaceFolder: folder,
      workspaceFolderBasename: folder.split(/[\\/]/).at(-1),
      pathSeparator: separator,
      '/': separator,
    };
    return new Map(Object.entries(places)).get(reference);
  }

  private secret(name: string, value: string): string {
    const label = freeLabel(this.secrets, name, value);
    this.secrets[label] = value;
    return placeholderOf(label);
  }
}
