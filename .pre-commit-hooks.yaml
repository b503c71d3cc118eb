- id: pack-scrub
  name: pack scrub
  description: Looks for secrets, identities and private terms in what is staged.
  language: node
  entry: pack scrub --staged
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
