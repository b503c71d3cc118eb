# A reviewer's decisions, one a line. `pack approve` adds to them; delete a line to withdraw it.
formatVersion: 1
decisions:
  - {
      pack: "cellar",
      path: ".",
      kind: "license",
      name: "MIT",
      digest: "sha256:d3a647a9d06756eca2fa6f76c1bd77a3",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "config.yaml",
      kind: "finding",
      name: "config/ignored",
      digest: "scrypt:ffb755bba067c94d6a4612e1d48a805d",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "config.yaml",
      kind: "hook",
      name: "pre_tool_call",
      digest: "scrypt:4676cae94724b74150ba36d6e4ce3f83",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "config.yaml",
      kind: "mcp-server",
      name: "pantry",
      digest: "scrypt:50c3e5eee656cd16a2c5bd960f732356",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "config.yaml",
      kind: "package",
      name: "pantry-mcp",
      digest: "sha256:83f7bdf1a592181a2bfd0c8ff322009e",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "scripts/guard.sh",
      kind: "script",
      name: "scripts/guard.sh",
      digest: "sha256:751829e358e5a01cbe77889f1930b7d1",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "skills/meals/scripts/shop.py",
      kind: "host",
      name: "api.pantry.dev",
      digest: "sha256:9a4336d17b74f596c3e785e1b231f951",
      reason: "Read in full",
    }
  - {
      pack: "cellar",
      path: "skills/meals/scripts/shop.py",
      kind: "script",
      name: "skills/meals/scripts/shop.py",
      digest: "sha256:1364fb543f33826477c26e1a2eae944e",
      reason: "Read in full",
    }
