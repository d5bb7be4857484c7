export interface MockEntry {
  capture: string;
}

export interface MockCommands {}
