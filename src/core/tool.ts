import packageJson from '../../package.json' with { type: 'json' };

/** The name and version of this program, as its package.json gives them. */
export const TOOL: Readonly<{ name: string; version: string }> = {
  name: packageJson.name,
  version: packageJson.version,
};
