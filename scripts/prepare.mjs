// Builds the package when npm installs it. This file is plain JavaScript, because nothing may be installed yet.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// These are large, and only tests, lint and the executable need them.
const NOT_FOR_BUILDING = ['@biomejs/biome', 'archiver', 'bun', 'playwright-core', 'vitest'];

function npm(command) {
  // The settings of an outer `npm install --global` reach this script through the environment.
  const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project' };
  execSync(`npm ${command}`, { env, stdio: 'inherit' });
}

// A global install from git, which is what pre-commit 4.7 does, runs this script without the development packages.
// With --no-save, `npm uninstall` installs the rest of package-lock.json and changes no file of ours.
if (!existsSync('node_modules/tsx'))
  npm(`uninstall --no-save --include=dev --include=optional --ignore-scripts ${NOT_FOR_BUILDING.join(' ')}`);
npm('run build');
npm('run build:types');
