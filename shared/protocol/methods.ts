import { MODERN_REVISION } from './revisions.ts';

const COMMON = [
  'tools/list',
  'tools/call',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'prompts/list',
  'prompts/get',
  'completion/complete',
];
const LEGACY = [
  'ping',
  'initialize',
  'logging/setLevel',
  'resources/subscribe',
  'resources/unsubscribe',
  'tasks/list',
  'tasks/result',
  'notifications/roots/list_changed',
];
const MODERN = ['server/discover', 'subscriptions/listen', 'tasks/update'];

/** What a client can send in a revision. */
export function methodsOf(revision: string | undefined): string[] {
  return [
    ...COMMON,
    ...(revision === MODERN_REVISION ? MODERN : LEGACY),
    'tasks/get',
    'tasks/cancel',
    'notifications/cancelled',
  ];
}
