import { defineCodes } from './define.js';

export const codes = defineCodes('archive', {
  'install/conflict': {
    severity: 'error',
    summary: 'you and the new release both changed this',
    hint: "Run this again with --on-conflict mine to keep yours, or --on-conflict pack to take the pack's and save a copy of yours.",
  },
  'install/kept': {
    severity: 'note',
    summary: "your change stays, so the pack's version of this is not in the profile",
    hint: "To see the pack's version, extract the release with `pack unpack`. To put the pack's files back, install again with --restore.",
  },
  'install/unknown-origin': {
    severity: 'warning',
    summary: "the profile's value stays: Hermes kept no copy of the earlier release to show who changed it",
    hint: "Install this release again with --on-conflict pack to get the pack's value, or with --on-conflict mine to keep this one for good.",
  },
  'install/safeguard-kept': {
    severity: 'warning',
    summary: 'the release would weaken a safeguard that may be yours, so it stays',
    hint: "If you set it, do nothing: it now counts as yours. If you did not, edit config.yaml. To see the pack's value, extract the release with `pack unpack`.",
  },
  'install/skill-name': {
    severity: 'error',
    summary: 'a skill of yours has the same name as one in the release, so Hermes would open neither',
    hint: 'Rename or remove yours, then run this again.',
  },
  'install/skill-moved': {
    severity: 'warning',
    summary: "you seem to have moved this skill of the pack's, so the upgrade cannot update or remove it",
    hint: "To get the pack's version, remove your copy and install again with --restore.",
  },
  'install/hermes-version': {
    severity: 'error',
    summary: 'the installed Hermes is not a version that the pack asks for',
    hint: 'Install a version of Hermes that the pack allows, or pass --any-hermes if another Hermes runs this profile.',
  },
  'install/job-needs-withdrawn': {
    severity: 'warning',
    summary: 'a cron job that stays uses something that the release removes',
    hint: 'Edit the job, or copy what it needs out of the earlier release.',
  },
  'install/setting-needs-withdrawn': {
    severity: 'warning',
    summary: 'a setting that stays refers to something that the release removes',
    hint: 'Edit the setting, or copy what it needs out of the earlier release.',
  },
  'install/not-confirmed': {
    severity: 'error',
    summary: 'the installation was not confirmed',
    hint: 'Run this at a terminal and answer yes, or pass --yes.',
  },
  'install/changed-file': {
    severity: 'error',
    summary: "the profile's file is not the one that was installed",
    hint: 'If the edit is yours, it can stay: an upgrade keeps it, or stops if the release changes the same file.',
  },
  'install/missing-file': {
    severity: 'error',
    summary: 'the release has this file, but the profile lacks it',
    hint: 'If you removed it, you need not put it back. Otherwise, install the release again with --restore.',
  },
  'install/changed-setting': {
    severity: 'warning',
    summary: "the profile's MCP servers or hooks differ from the release's",
    hint: 'If the edit is not yours, read config.yaml before the agent starts again.',
  },
  'install/not-compared': {
    severity: 'error',
    summary:
      'this file was rewritten and the profile has no copy of the release, so no pin, signature or approval covers it',
    hint: 'Run `pack install` with the release that the profile has, then verify it again.',
  },
  'install/changed-job': {
    severity: 'warning',
    summary: "a cron job of the pack's was changed to run something else",
    hint: 'If the edit is not yours, read the job in cron/jobs.json before it runs again.',
  },
});
