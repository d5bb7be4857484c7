export interface HostTapCommands {}
