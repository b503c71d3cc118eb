TRIGGERS:
  1:
    id: T1
    description: The maintainer asks for a release.
    priority: high
    patterns: [cut a release, prepare a release, new version, bump the version]
  2:
    id: T2
    description: The maintainer asks about a part of one.
    priority: medium
    patterns: [changelog, release notes, what changed since]

ARTIFACTS:
  1: { id: A1, phase: release, description: A branch with the new version and its changelog entry. }

VALIDATION:
  1: { id: V1, severity: blocking, description: The checks passed on the last commit of the branch. }
  2: { id: V2, severity: blocking, description: Every file that states the version agrees. }
  3: { id: V3, severity: advisory, description: Each breaking change says what users have to do. }

EXIT_CONDITIONS:
  1: { id: E1, exit_signal: complete, description: The branch is ready to merge and tag. }
  2: { id: E2, exit_signal: waiting, description: The maintainer has to choose the version. }
  3: { id: E3, exit_signal: stuck, description: A check fails and the cause is not in this branch. }
