import type { Command } from 'commander';

export function addContractsCommands(_program: Command): void {}
