/** What the editors of tools, resources and prompts have in common. */
import type { ReactNode } from 'react';
import type { CatalogItem, ListName } from '../../shared/protocol/catalog.ts';
import { type FormDraft, textsOf } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import type { Suggest } from '../form/context.ts';
import { serverOffers, type Session } from '../session/session.ts';
import { JsonText } from '../ui/json-text.tsx';
import { Note } from '../ui/note.tsx';
import { useLatest } from '../ui/use-latest.ts';
import { useQuery } from '../use-query.ts';
import { Description } from './description.tsx';

export type ListedItem = CatalogItem & { list: ListName; index: number };

export interface EditorProps {
  session: Session;
  item: ListedItem;
}

export function useDefinition({ session: { path }, item }: EditorProps): string | undefined {
  return useQuery(() => api.definition(path, item.list, item.index), [path, item]).value ?? undefined;
}

/** Completions for a prompt's arguments or a template's variables, given what the other fields hold. */
export function useCompletions({ server, overview }: Session, ref: object, draft: FormDraft): Suggest | undefined {
  const version = overview.identity?.protocolVersion ?? '';
  const suggest = useLatest((name: string, value: string) => {
    const { [name]: _typed, ...others } = textsOf(draft);
    const context = version >= '2025-06-18' ? { arguments: others } : undefined;
    return api.complete(server!.id, JSON.stringify({ ref, argument: { name, value }, context }));
  });
  // The first revision has completions, but no capability for them.
  return server?.state === 'ready' && (serverOffers(overview, 'completions') || version === '2024-11-05')
    ? suggest
    : undefined;
}

export function About({ item: { problems, description } }: { item: CatalogItem }): ReactNode {
  return (
    <>
      {problems.length > 0 && (
        <Note
          note={{
            severity: 'warning',
            title: 'This entry is not valid, and a host may drop the whole list over it',
            evidence: [['Problems', problems.join('\n')]],
          }}
        />
      )}
      {description && <Description text={description.trim()} />}
    </>
  );
}

export function Preview({
  title = 'Will be sent',
  json,
  problem,
  actions,
}: {
  actions?: ReactNode;
  title?: string;
  json?: string;
  problem?: string;
}): ReactNode {
  return (
    <div className="labelled">
      <div className="line">
        <h3 className="heading grow">{title}</h3>
        {actions}
      </div>
      <pre className="field sent" role="status" aria-label={title} tabIndex={0}>
        {json === undefined ? <span className="error">{problem}</span> : <JsonText json={json} />}
      </pre>
    </div>
  );
}
