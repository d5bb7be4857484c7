/** The capabilities that Tapline announces, in the shape of each revision. */
import { APP_MIME_TYPE, APPS_EXTENSION } from '../apps/extension.ts';
import { asObject, type JsonObject } from '../json/value.ts';
import { type ClientSettings, type Feature, FEATURES } from '../servers/settings.ts';
import { offers, TASKS_EXTENSION } from './calls.ts';
import { MODERN_REVISION } from './revisions.ts';

export function featuresIn(capabilities: JsonObject): Feature[] {
  const has = (...path: string[]): boolean => offers(capabilities, ...path);
  const found: Record<Feature, boolean> = {
    // An empty object means forms alone.
    elicitation: has('elicitation', 'form') || (has('elicitation') && !has('elicitation', 'url')),
    'elicitation-url': has('elicitation', 'url'),
    sampling: has('sampling'),
    'sampling-tools': has('sampling', 'tools'),
    roots: has('roots'),
    tasks: has('tasks') || has('extensions', TASKS_EXTENSION),
  };
  return FEATURES.filter((feature) => found[feature]);
}

export const announces = (client: ClientSettings | undefined, feature: Feature): boolean =>
  (client?.features ?? FEATURES).includes(feature);

/** Revisions are dates, so they compare as text. An absent member is undefined, which JSON leaves out. */
export function capabilitiesFor(client: ClientSettings | undefined, revision: string): JsonObject {
  const recorded = client?.recorded;
  if (recorded?.revision === revision) return recorded.capabilities;
  const when = <T>(feature: Feature, value: T, since: string = ''): T | undefined =>
    announces(client, feature) && revision >= since ? value : undefined;
  const isModern = revision >= MODERN_REVISION;
  const modes = { form: when('elicitation', {}), url: when('elicitation-url', {}) };
  const elicitation =
    revision < '2025-11-25' ? when('elicitation', {}, '2025-06-18') : (modes.form ?? modes.url) && modes;
  const sampling = when('sampling', { tools: when('sampling-tools', {}, '2025-11-25') });
  const requests = { elicitation: elicitation && { create: {} }, sampling: sampling && { createMessage: {} } };
  // A client with fewer features, or a recorded one, stands in for a host that may have no Apps.
  const isTapline = !recorded && FEATURES.every((feature) => announces(client, feature));
  const extensions = {
    [APPS_EXTENSION]: isTapline ? { mimeTypes: [APP_MIME_TYPE] } : undefined,
    ...asObject(recorded?.capabilities.extensions),
    [TASKS_EXTENSION]: when('tasks', {}, MODERN_REVISION),
  };
  return {
    elicitation,
    sampling,
    roots: when('roots', isModern ? {} : { listChanged: true }),
    tasks: isModern ? undefined : when('tasks', { list: {}, cancel: {}, requests }, '2025-11-25'),
    extensions: Object.values(extensions).some(Boolean) ? extensions : undefined,
    experimental: recorded?.capabilities.experimental,
  };
}
