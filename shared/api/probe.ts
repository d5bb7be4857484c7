export interface ProbeCommands {}
