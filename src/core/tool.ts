import packageJson from '../../package.json' with { type: 'json' };

export const TOOL: Readonly<{ name: string; version: string }> = {
  name: packageJson.name,
  version: packageJson.version,
};
