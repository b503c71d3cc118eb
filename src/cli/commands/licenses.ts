import type { Command } from 'commander';

export function addLicensesCommands(_program: Command): void {}
