# yaml-language-server: $schema=../../schemas/pack.schema.json
name: sitebase
version: 0.1.0
description: Builds and runs a database-backed website together with the people who write for it.
license: MIT
authors: [The Sitebase authors]
hermes: ">=0.18.0"

env:
  - name: SITE_DATABASE_URL
    description: PostgreSQL connection string of the content database. Begin with a copy, not the live one.
  - name: SITE_ENVIRONMENT
    description: What that database is, one of local, staging or production. Unset is treated as production.
    required: false
  - name: SITE_PREVIEW_URL
    description: Address at which drafts can be viewed before they are public.
    required: false
  - name: SCRATCH_DATABASE_URL
    description: An empty database that the agent may overwrite, to prove that a backup restores.
    required: false

classification:
  skills:
    - software_engineering/web_development/fullstack_development
    - data_engineering_analytics/data_modeling_design/schema_design
    - data_engineering_analytics/data_modeling_design/database_migration
    - data_engineering_analytics/databases/relational_database_operations
  domains:
    - media_and_entertainment/publishing
    - telecommunications/internet_services

shared: [agent-reporting]

vendor:
  # Licence ids for image credits. The tool depends on this package, so the build finds it with no network.
  - path: skills/content-schema-design/references/spdx
    source: npm:spdx-license-list@6.12.0
    license: CC0-1.0
    copyright: Sindre Sorhus and the SPDX project
    files:
      - license:LICENSE
      - spdx-simple.json:license-ids.json
