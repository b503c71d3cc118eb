import type { Command } from 'commander';

export function addBuildCommands(_program: Command): void {}
