import type { Command } from 'commander';

export function addVendorCommands(_program: Command): void {}
