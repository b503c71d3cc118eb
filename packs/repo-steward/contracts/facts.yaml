# What a profile may say about a repository.
has_tests: { kind: bool }
changelog_file: { kind: scalar }
stage: { kind: enum_scalar, values: [prototype, maintained, archived] }
ecosystems: { kind: collection, values: [node, go, python, other] }
