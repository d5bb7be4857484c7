export interface BreakpointCommands {}
