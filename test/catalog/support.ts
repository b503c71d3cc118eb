import { join } from 'node:path';
import { indexCatalog, searchCatalog } from 'packwright';
import { folder } from '../support/trees.js';

/** JSON is YAML, so front matter can be given as an object. */
export function markdown(frontMatter, body = '') {
  return `---\n${JSON.stringify(frontMatter, null, 2)}\n---\n\n${body}\n`;
}

/** `{ name: description }`, or `{ name: frontMatter }`, as files. */
export function skills(entries) {
  return Object.fromEntries(
    Object.entries(entries).map(([name, rest]) => [
      `skills/${name}/SKILL.md`,
      markdown({ name, ...(typeof rest === 'string' ? { description: rest } : rest) }),
    ]),
  );
}

export function newDatabase() {
  return join(folder(), 'catalog.db');
}

export async function catalogOf(files) {
  const [root, db] = [folder(files), newDatabase()];
  const indexed = await indexCatalog(root, { db });
  const ids = async (query, options = {}) =>
    (await searchCatalog(query, { db, ...options })).results.map(({ id }) => id);
  return { root, db, indexed, ids };
}

export const FULL_RECORD = `component:
  id: release-panel
  type: agent
  name: Release Panel
  version: "2.1.0"
  status: operational
  path: agents/release-panel.md
  category: delivery
  subcategory: sign-off
capabilities:
  primary: [gather sign-offs for a release]
  tags: [release, sign-off]
  domains: [operations]
  actions: [approve]
triggers:
  use_when: [several teams must agree]
  avoid_when: ["a hotfix is urgent (use solo-release)"]
  keywords: [go or no-go]
  complexity: high
  urgency: scheduled
interface:
  inputs:
    required: [{ name: candidate, type: string, description: The build to judge }]
    optional: [{ name: quorum, type: float, default: 0.5 }]
  outputs: [{ name: decision, type: string }]
  formats: [json]
relationships:
  depends_on: [{ id: notes, role: writer, required: true }]
  invoked_by: [/ship command]
  alternatives: [{ id: solo-release, difference: One person decides }]
  complements: [{ id: notes skill, relationship: Drafts the announcement }]
quality:
  maturity: production
  confidence: 0.9
  test_coverage: null
  documentation_quality: complete
  last_validated: 2026-03-01
  usage: { invocation_count: 0, success_rate: null, avg_duration: null, last_used: null }
use_cases:
  - name: Quarterly launch
    scenario: A bank ships its mobile app
    configuration: { quorum: 1 }
    expected_outcome: A signed decision
agent_extensions: { model: large, tools: [Read], auto_trigger: false, token_budget: medium }
`;

/** A full record and everything that it names. */
export const RELEASE_FILES = {
  'agents/release-panel.md': `---\n${FULL_RECORD}---\n\nRuns the release meeting.\n`,
  'agents/solo-release.md': markdown({
    name: 'solo-release',
    description: 'Approves a release alone.',
    model: 'small',
  }),
  'commands/ship.md': 'Starts a release.\n',
  ...skills({ notes: 'Use when writing release notes.' }),
};
