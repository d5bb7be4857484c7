export interface DocumentCommands {}
