/** One HTTP request and its response, whichever tool kept them. Times count from 1970. */
import type { Header } from '../../../shared/servers/settings.ts';

export interface Exchange {
  t: number;
  method: string;
  url: string;
  version?: string;
  headers: Header[];
  body?: string;
  /** Where the source says which connection it was of. */
  conn?: number;
  error?: string;
  response?: {
    /** When its head came, and when its body ended. */
    t: number;
    end: number;
    status: number;
    statusText: string;
    headers: Header[];
    mimeType?: string;
    body?: Buffer;
    eventTimes?: (number | undefined)[];
  };
}

export const endpointOf = (url: string): string => url.replace(/[?#][^]*/, '');

/** `name` is in lower case. */
export const headerIn = (headers: Header[] | undefined, name: string): string | undefined =>
  headers?.find(([other]) => other.toLowerCase() === name)?.[1];
