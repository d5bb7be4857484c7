/** A tap that is running now, in this process or another. */
export interface TapEntry {
  capture: string;
  name: string;
  host?: string;
  /** Where an HTTP tap listens. */
  address?: string;
  /** Why recording stopped early. */
  problem?: string;
  /** It runs inside the app, which can stop it. */
  isOwn?: boolean;
}

export interface TapCommands {}
