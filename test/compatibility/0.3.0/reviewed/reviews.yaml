# A reviewer's decisions, one a line. `pack approve` adds to them; delete a line to withdraw it.
formatVersion: 2
decisions:
  - {pack: "cellar", version: "1.0.0", path: ".", kind: "license", name: "MIT", digest: "sha256:53185f83cf0b7ffb13180f0872cdf782", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "SOUL.md", kind: "soul", name: "SOUL.md", digest: "sha256:ea564268997b31d4422af378bcafa603", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "config/config.template.yaml", kind: "hook", name: "pre_tool_call", digest: "scrypt:754b90d93b1c88f5d22b22afd9bf7901", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "config/config.template.yaml", kind: "mcp-server", name: "stock", digest: "scrypt:f3654f4522b0298b1cc2b91b16b6236f", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "config/config.template.yaml", kind: "setting", name: "agent", digest: "scrypt:2dbb5f4822a2bc561c831add7d3279b1", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "config/config.template.yaml", kind: "setting", name: "approvals", digest: "scrypt:cc3485e131d0543dfe5dcd72a40c1abe", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "cron/jobs.json", kind: "cron-job", name: "count", digest: "scrypt:c49e854c88fc3776cc0223814c2c51e0", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "distribution.yaml", kind: "setting", name: "metadata", digest: "scrypt:b76d84545e8dc12b745ee9b76a887020", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "distribution.yaml", kind: "variable", name: "CELLAR_URL", digest: "scrypt:946321a360e6bec2d041bd993ce6fc29", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "scripts", kind: "folder", name: "scripts", digest: "sha256:cb2dbdfe646dd9e37e65d59c87750d35", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
  - {pack: "cellar", version: "1.0.0", path: "skills/wine", kind: "skill", name: "wine", digest: "scrypt:4c0fa4b671554ca4bfc49d348a667b43", reason: "Read in full", by: "Reviewer", date: "2027-01-02T14:10:11Z"}
