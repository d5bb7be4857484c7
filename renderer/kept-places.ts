/** Each server's tab and filter, from one run of the app to the next. */
import { keepableFilter } from '../shared/capture/keepable-filter.ts';
import { asObject, asString, tryParse } from '../shared/json/value.ts';
import { idsOf, TAB_COMMANDS } from '../shared/shortcuts.ts';
import { api } from './api.ts';
import { type Place, useStore } from './store.ts';

const KEY = 'places';

function readPlaces(): Record<string, Place> {
  const stored = asObject(tryParse(localStorage.getItem(KEY) ?? ''));
  return Object.fromEntries(
    useStore.getState().app.servers.map(({ id }) => {
      const { tab, filter } = asObject(stored[id]);
      return [
        id,
        { tab: idsOf(TAB_COMMANDS).find((one) => one === tab) ?? 'timeline', filter: asString(filter) ?? '' },
      ];
    }),
  );
}

const write = (id: string, change: Partial<Place>): void => {
  const places = readPlaces();
  localStorage.setItem(KEY, JSON.stringify({ ...places, [id]: { ...places[id], ...change } }));
};

async function writeFilter(id: string, capture: string): Promise<void> {
  const names = await api.names(capture);
  write(id, { filter: keepableFilter(useStore.getState().places[id]!.filter, names) });
}

export function keepPlaces(): void {
  useStore.setState({ places: readPlaces() });
  useStore.subscribe(({ app, places }, before) => {
    if (places === before.places) return;
    for (const { id, capture } of app.servers) {
      const [now, earlier] = [places[id], before.places[id]];
      if (now?.tab !== earlier?.tab) write(id, { tab: now!.tab });
      // A capture that cannot be read says so in its own view.
      if (capture && now?.filter !== earlier?.filter) writeFilter(id, capture).catch(() => {});
    }
  });
}
