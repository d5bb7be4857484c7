/** A tap that is running now, in this process or another. */
export interface TapEntry {
  capture: string;
  name: string;
  host?: string;
  /** When its capture's clock began. */
  since: number;
  /** Where an HTTP tap listens. */
  address?: string;
  /** Why recording stopped early. */
  problem?: string;
  /** It runs inside the app, which can stop it. */
  isOwn?: boolean;
}

export interface TapCommands {
  /** Starts an HTTP tap inside the app. Port 0 takes any free one. */
  startTap(url: string, port: number): { capture: string; address: string };
  stopTap(capture: string): void;
}

export const tapLabel = (name: string, host: string | undefined): string => (host ? `${host} → ${name}` : name);
