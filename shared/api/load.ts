export interface LoadCommands {}
