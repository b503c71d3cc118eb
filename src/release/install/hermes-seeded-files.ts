// Written by scripts/hermes-facts.py from Hermes Agent 0.18.2 (Nous Research, MIT). Do not edit.

/** The files that Hermes writes into a profile that lacks them, each with the start of its sha256. */
export const SEEDED_FILES: Readonly<Record<string, string>> = {
  'SOUL.md': '2765a846e1bb371d',
  'skills/apple/DESCRIPTION.md': 'c9537e578d689502',
  'skills/autonomous-ai-agents/DESCRIPTION.md': '7f2427c7112d7123',
  'skills/creative/DESCRIPTION.md': 'e890a87ac49fed98',
  'skills/data-science/DESCRIPTION.md': '1311078585c2e122',
  'skills/email/DESCRIPTION.md': '2c40e123f597ebbb',
  'skills/github/DESCRIPTION.md': '51c160e236618900',
  'skills/media/DESCRIPTION.md': 'c27bb2f0f3acd717',
  'skills/mlops/DESCRIPTION.md': '2cbbd46162c529fe',
  'skills/mlops/evaluation/DESCRIPTION.md': '5e682e8f8f791d33',
  'skills/mlops/inference/DESCRIPTION.md': 'f409a16dfccb4dca',
  'skills/mlops/models/DESCRIPTION.md': '97a8c2c6c7f4dcbb',
  'skills/note-taking/DESCRIPTION.md': 'fb28a609372460b2',
  'skills/productivity/DESCRIPTION.md': 'b5a494a45bfd430b',
  'skills/productivity/ocr-and-documents/DESCRIPTION.md': '0da2ba89cf066f7e',
  'skills/research/DESCRIPTION.md': 'a7bc842330a491de',
  'skills/smart-home/DESCRIPTION.md': '34a853f25b3ea6c6',
  'skills/social-media/DESCRIPTION.md': '2ea0d50444337de4',
};
