export interface AgentCommands {}
