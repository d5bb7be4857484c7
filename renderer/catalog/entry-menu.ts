import { exactTerm } from '../../shared/capture/filter.ts';
import { indent } from '../../shared/json/write.ts';
import { copyText } from '../actions.ts';
import { api } from '../api.ts';
import { setPlace } from '../store.ts';
import type { MenuAction } from '../ui/menu.tsx';
import type { ListedItem } from './editor-parts.tsx';

export function entryActions(path: string, { list, index, name, hint }: ListedItem): MenuAction[] {
  const definition = async (): Promise<string> => indent((await api.definition(path, list, index)) ?? 'null');
  const actions: (MenuAction | false)[] = [
    name !== undefined && ['Copy the name', () => copyText(name)],
    list.startsWith('resource') && hint !== undefined && ['Copy the URI', () => copyText(hint)],
    ['Copy the definition', () => copyText(definition())],
    list === 'tools' &&
      name !== undefined && [
        'Show its calls in the timeline',
        () => setPlace({ tab: 'timeline', filter: exactTerm('tool', name) }),
      ],
  ];
  return actions.filter((action) => action !== false);
}
