# Hermes does not read this file. It reads config.yaml in the profile's root folder:
# copy this there, or copy over just the blocks that you want.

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

approvals:
  # Ask a person before any command that Hermes rates as dangerous.
  mode: manual

# Hermes's own memory is enough: approvals and drafts are kept in the database.
# To add an outside memory provider, run `hermes -p sitebase memory setup`.
memory:
  memory_enabled: true
