has_tests: true
changelog_file: CHANGELOG.md
stage: maintained
ecosystems: [node]
