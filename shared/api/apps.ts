export interface McpAppCommands {}
