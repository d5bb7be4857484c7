/** What goes wrong inside an app's frame, which the window cannot see for itself. */
import type { Note } from '../capture/view.ts';
import { oneLine } from '../format.ts';
import { asString, type JsonObject } from '../json/value.ts';
import { domainKeyOf } from './policy.ts';

export const REPORT_KEY = 'tapline/report';

/**
 * Runs before the app's own scripts. An origin that nothing shares has no storage, so the app gets one in memory.
 * It is on one line, so that the app's line numbers stay right.
 */
export const PRELUDE = `<!doctype html><script>{
  const host = parent;
  const report = (fields) => host.postMessage({ '${REPORT_KEY}': fields }, '*');
  addEventListener('securitypolicyviolation', (event) =>
    report({ directive: event.effectiveDirective, blocked: event.blockedURI }), true);
  addEventListener('error', (event) => report({ error: event.message + ' (line ' + event.lineno + ')' }));
  addEventListener('unhandledrejection', (event) => report({ error: String(event.reason) }));
  for (const name of ['localStorage', 'sessionStorage']) {
    const items = new Map();
    Object.defineProperty(window, name, { value: {
      get length() { return items.size; },
      key: (index) => [...items.keys()][index] ?? null,
      getItem: (key) => items.get(String(key)) ?? null,
      setItem: (key, value) => void items.set(String(key), String(value)),
      removeItem: (key) => void items.delete(String(key)),
      clear: () => items.clear(),
    } });
  }
}</script>`.replaceAll(/\n\s*/g, ' ');

export function appNote(severity: Note['severity'], title: string, text: string, fix?: string): Note {
  return { severity, title, text, fix, evidence: [] };
}

/** The app can write a report too, so every field is only text. */
export function noteOfReport(report: JsonObject): Note {
  const field = (name: string): string => oneLine(asString(report[name]) ?? '', 300);
  if (report.directive === undefined) return appNote('error', `The app threw an error: ${field('error')}`, '');
  const [directive, blocked] = [field('directive'), field('blocked')];
  const origin = /^(?:https?|wss?):\/\/[^/?#]+/.exec(blocked)?.[0];
  const key = domainKeyOf(directive);
  if (origin && key)
    return appNote(
      'error',
      `The content security policy blocked ${origin} (${directive})`,
      `The app tried to reach ${blocked}, and its resource does not declare that origin.`,
      `Add "${origin}" to _meta.ui.csp.${key} in the contents that resources/read returns.`,
    );
  // The official SDK tests for it, so it is no alarm.
  if (blocked === 'eval') return appNote('info', 'The policy blocked eval, which libraries often only test for', '');
  return appNote(
    'warning',
    `The content security policy blocked ${blocked || 'a request'} (${directive})`,
    'No declaration allows this, so a host that follows the specification blocks it too.',
  );
}
