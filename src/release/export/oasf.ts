import type { Manifest } from '../../core/record.js';
import { OASF_VERSION, type OasfKind, oasfId } from '../../hermes/oasf.js';
import { documentTime } from '../../host/environment.js';

interface OasfReference {
  name: string;
  id: number | undefined;
}

/** An agent's record in the Open Agentic Schema Framework. */
export interface OasfRecord {
  name: string;
  version: string;
  schema_version: string;
  description: string;
  authors: string[];
  created_at: string;
  skills: OasfReference[];
  domains?: OasfReference[];
  annotations: Record<string, string>;
}

/** Makes a pack's record. OASF has no keys for the licence and the archive's hash, so they go under `annotations`. */
export function oasfRecord(manifest: Manifest, archiveSha256: string): OasfRecord {
  const { name, version, description, authors, license, released } = manifest;
  const domains = references('domains', manifest);
  return {
    name,
    version,
    schema_version: OASF_VERSION,
    description,
    authors,
    created_at: documentTime(released),
    skills: references('skills', manifest),
    ...(domains.length > 0 && { domains }),
    annotations: { license, 'archive.sha256': archiveSha256 },
  };
}

function references(kind: OasfKind, { classification }: Manifest): OasfReference[] {
  return [...new Set(classification?.[kind])].map((name) => ({ name, id: oasfId(kind, name) }));
}
