# `pack install` makes the profile's config.yaml from this file. Hermes reads only config.yaml.

# Or run `hermes -p sitebase model`, which asks for these. The provider's key goes in the profile's .env.
model:
  provider: your-provider
  default: your-model

terminal:
  # Commands start here. Set it to the folder that holds the site's code.
  cwd: .
  # Seconds. A backup, a restore or an index build can outlast the default of 180.
  timeout: 600
  # Lets these values from .env reach the agent's commands when they run in a sandbox.
  env_passthrough:
    - SITE_DATABASE_URL
    - SITE_ENVIRONMENT
    - SITE_PREVIEW_URL
    - SCRATCH_DATABASE_URL

approvals:
  # Ask a person before any command that Hermes rates as dangerous.
  mode: manual

# Hermes's own memory is enough: approvals and drafts are kept in the database.
# For more, see "Memory" in the README.
memory:
  memory_enabled: true
