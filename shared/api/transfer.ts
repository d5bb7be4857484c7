export interface TransferCommands {}
