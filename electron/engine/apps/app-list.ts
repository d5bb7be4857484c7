/** The apps that are open, by id. */
import { randomBytes } from 'node:crypto';
import type { OpenedApp } from '../../../shared/api/apps.ts';
import { appUriOf } from '../../../shared/apps/extension.ts';
import { policyOf } from '../../../shared/apps/policy.ts';
import { appNote } from '../../../shared/apps/reports.ts';
import type { Note } from '../../../shared/capture/view.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject } from '../../../shared/json/value.ts';
import type { CatalogItem } from '../../../shared/protocol/catalog.ts';
import type { ManagedServer } from '../servers/managed-server.ts';
import { VERSION } from '../version.ts';
import type { Workspace } from '../workspace.ts';
import { OpenApp } from './open-app.ts';
import { offerPage, takePage } from './pages.ts';
import { readAppResource } from './resource.ts';

function notGranted(refused: Note['evidence'], permissions: string[]): Note[] {
  const leftOut = appNote('warning', 'Part of _meta.ui.csp was left out of the policy', '');
  const denied = appNote('info', 'Tapline grants an app no permissions', `It asks for ${permissions.join(', ')}.`);
  return [
    ...(refused.length > 0 ? [{ ...leftOut, evidence: refused }] : []),
    ...(permissions.length > 0 ? [denied] : []),
  ];
}

export class AppList {
  private readonly apps = new Map<string, { app: OpenApp; release(): void }>();

  constructor(private readonly workspace: Workspace) {}

  find(id: string): OpenApp | undefined {
    return this.apps.get(id)?.app;
  }

  async open(server: ManagedServer, name: string, ownPort: string): Promise<OpenedApp | { problem: Note }> {
    const { connection } = await server.connected();
    const { masker } = server.record;
    const tool = connection.tools.find(name)?.raw ?? '{}';
    const uri = appUriOf(JSON.parse(tool));
    if (uri === undefined) throw new Error(`${server.name} lists no tool named ${name} that has an app.`);
    const app = new OpenApp(connection, masker, uri);
    const resource = await readAppResource(connection, uri);
    if ('problem' in resource) {
      app.record(`app: ${resource.problem.title}. ${resource.problem.text}`, null);
      return masker.value(resource);
    }
    const meta = resource.meta ?? (await this.listedMeta(server, uri)) ?? '{}';
    const { csp, permissions } = asObject(JSON.parse(meta));
    const { directives: policy, domains, refused } = policyOf(csp, ownPort);

    connection.closed.throwIfAborted();
    const id = randomBytes(16).toString('hex');
    const close = (): void => this.close(id);
    connection.closed.addEventListener('abort', close);
    this.apps.set(id, { app, release: () => connection.closed.removeEventListener('abort', close) });
    offerPage(id, resource.html, policy);
    app.record(`app: opened ${uri}`, JSON.stringify({ policy }));
    const notes = notGranted(refused, Object.keys(asObject(permissions)));
    return { id, ...masker.value({ policy, domains, notes, tool, meta }), hostVersion: VERSION };
  }

  close(id: string): void {
    const open = this.apps.get(id);
    this.apps.delete(id);
    takePage(id);
    open?.release();
    open?.app.close();
  }

  /** The entry in resources/list counts when the contents say nothing. */
  private async listedMeta({ entry }: ManagedServer, uri: string): Promise<string | undefined> {
    const items = (await this.workspace.query(entry.capture!, 'catalog', ['resources'])) as CatalogItem[];
    const index = items.findIndex(({ hint }) => hint === uri);
    if (index < 0) return undefined;
    const definition = (await this.workspace.query(entry.capture!, 'definition', ['resources', index])) as string;
    return JsonSpan.of(definition).get('_meta')?.get('ui')?.raw;
  }
}
