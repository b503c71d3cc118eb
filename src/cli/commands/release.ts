import type { Command } from 'commander';

export function addReleaseCommands(_program: Command): void {}
