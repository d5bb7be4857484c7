export interface ReplayCommands {}
