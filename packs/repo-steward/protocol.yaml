# The words that both capabilities use.

PHASES:
  1: { id: PH1, value: triage, meaning: Sorting what has come in. }
  2: { id: PH2, value: release, meaning: Getting a version ready. }

SEVERITY_FINDING:
  1: { id: SF1, value: blocking, meaning: The job cannot end as complete. }
  2: { id: SF2, value: advisory, meaning: Tell the maintainer and go on. }

EXIT_SIGNALS:
  1: { id: EX1, value: complete, meaning: Nothing is left for the agent to do. }
  2: { id: EX2, value: waiting, meaning: A person has to answer first. }
  3: { id: EX3, value: stuck, meaning: The agent tried and could not finish. }
