name: repo-steward
version: 1.0.0
description: Triages issues and prepares releases for a code repository.
license: MIT
authors: [The packwright authors]

contracts:
  facts: contracts/facts.yaml
  phases: [triage, release]
  triggers: [advisory_published]
  coverage: true
