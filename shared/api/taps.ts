/** A tap that is running now, in this process or another. */
export interface TapEntry {
  capture: string;
}

export interface TapCommands {}
