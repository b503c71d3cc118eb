vendor:
  # The upstream schema, for packs built with `--with arp`. The commit is four past the v1.3.0 tag, so it has no label.
  - path: references/arp
    source: https://github.com/agentmindsdev/profile
    ref: 51e335aca582460cf14a409ccbe18780c8c78e9f
    license: CC-BY-4.0
    copyright: AgentMinds
    optional: arp
    files:
      - README.md:README.upstream.md
      - schemas/agent_report.schema.json:agent_report.schema.json
