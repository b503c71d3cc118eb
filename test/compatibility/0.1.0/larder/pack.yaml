# yaml-language-server: $schema=./.pack.schema.json
name: larder
version: 0.1.0
description: Plans meals for a week.
# The terms on which others get your own SOUL and skills, as an SPDX id.
license: MIT
authors: [The Larder authors]
# A build without pack.private.yaml fails. In CI, name a copy of it in PACK_PRIVATE_FILE.
private: required
vendor:
  - path: skills/meals/references/fruit
    source: https://localhost/orchard/fruit.git
    license: MIT
    copyright: 2026 Orchard Works
waivers:
  - rule: identity/home-path
    path: skills/meals/SKILL.md
    digest: 62730da2ec73da07a7208259e039f56c
    reason: The name is made up.
  - rule: identity/private-term
    path: skills/meals/SKILL.md
    digest: 62730da2ec73da07a7208259e039f56c
    reason: The name is made up.
