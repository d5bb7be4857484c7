/** Which recorded notifications a client has asked for. */
import { asArray, asString, type JsonObject } from '../json/value.ts';
import { LOG_LEVELS, type LogLevel } from '../servers/settings.ts';

export const SUBSCRIPTION_ID = 'io.modelcontextprotocol/subscriptionId';

const RESOURCE_UPDATED = 'notifications/resources/updated';

const changedList = (method: string): string | undefined => /^notifications\/(\w+)\/list_changed$/.exec(method)?.[1];

export const isChange = (method: string): boolean => method === RESOURCE_UPDATED || changedList(method) !== undefined;

/** With no least level, no log is wanted. */
export const isLogWanted = (least: unknown, level: unknown): boolean =>
  least !== undefined && LOG_LEVELS.indexOf(level as LogLevel) >= LOG_LEVELS.indexOf(least as LogLevel);

/** Takes the filter of a `subscriptions/listen`. An update may name a part of what was subscribed to. */
export function isListenedFor(filter: JsonObject, method: string, uri: string = ''): boolean {
  return method === RESOURCE_UPDATED
    ? asArray(filter.resourceSubscriptions).some((one) => `${uri}/`.startsWith(`${asString(one)?.replace(/\/$/, '')}/`))
    : filter[`${changedList(method)}ListChanged`] === true;
}
