TRIGGERS:
  1:
    id: T1
    description: The maintainer asks for the issues to be sorted.
    priority: high
    patterns: [triage, new issues, open issues]
  2:
    id: T2
    description: Someone describes a fault.
    priority: medium
    patterns: [bug, crash, crashes, stopped working, reproduce]
  3:
    id: T3
    description: Anything else is treated as something that has come in, and sorted.
    priority: low
    fallback: true

ARTIFACTS:
  1: { id: A1, phase: triage, description: A table with one row for each issue. }
  2: { id: A2, phase: triage, description: Draft replies that the maintainer may post. }

VALIDATION:
  1: { id: V1, severity: blocking, description: Every issue that was read has a kind and a next step. }
  2: { id: V2, severity: blocking, description: A bug is called confirmed only if it was reproduced. }
  3: { id: V3, severity: advisory, description: A duplicate names the issue that it repeats. }

EXIT_CONDITIONS:
  1: { id: E1, exit_signal: complete, description: The table is with the maintainer. }
  2: { id: E2, exit_signal: waiting, description: A possible security flaw needs the maintainer first. }
  3: { id: E3, exit_signal: stuck, description: The issues cannot be read from here. }
