import type { JsonSpan } from '../../../shared/json/span.ts';
import type { Reply } from './peer.ts';

/** The latest list of tools, unmasked. It is read only when a call needs a definition. */
export class KnownTools {
  private pages: Reply[] | undefined;
  private byName: Map<string | undefined, JsonSpan> | undefined;

  get isKnown(): boolean {
    return this.pages !== undefined;
  }

  set(pages: Reply[]): void {
    this.pages = pages;
    this.byName = undefined;
  }

  get names(): string[] {
    return [...this.index().keys()].filter((name) => name !== undefined);
  }

  find(name: string): JsonSpan | undefined {
    return this.index().get(name);
  }

  private index(): Map<string | undefined, JsonSpan> {
    const tools = (): JsonSpan[] => (this.pages ?? []).flatMap((page) => page.value().get('tools')?.items ?? []);
    return (this.byName ??= new Map(tools().map((tool) => [tool.get('name')?.string, tool])));
  }
}
