import { defineCodes } from './define.js';

export const codes = defineCodes('archive', {
  'install/conflict': {
    severity: 'error',
    summary: 'you and the new release both changed this',
    hint: "Run this again with --on-conflict mine to keep yours, or --on-conflict pack to take the pack's and keep a copy of yours.",
  },
  'install/kept': {
    severity: 'note',
    summary: "your change stays, so the pack's version of this is not in the profile",
    hint: "`pack unpack` gives you the pack's version to compare, and --restore puts back its files.",
  },
  'install/unknown-origin': {
    severity: 'warning',
    summary: "the profile's value stays: Hermes kept no copy of the earlier release to show who changed it",
    hint: "Install this release again with --on-conflict pack to get the pack's value, or with --on-conflict mine to keep this one for good.",
  },
  'install/safeguard-kept': {
    severity: 'warning',
    summary: 'the release would weaken a safeguard that may be yours, so it stays',
    hint: "Did you set it? Then do nothing: it now counts as yours. If not, edit config.yaml. `pack unpack` shows the pack's value.",
  },
  'install/skill-name': {
    severity: 'error',
    summary: 'a skill of yours has the name of one that the release brings, and Hermes would open neither',
    hint: 'Rename or remove yours, then run this again.',
  },
  'install/skill-moved': {
    severity: 'warning',
    summary:
      "this looks like a skill of the pack's that you moved, so the release's change or withdrawal does not reach it",
    hint: 'To follow the pack, remove it and install again with --restore.',
  },
  'install/hermes-version': {
    severity: 'error',
    summary: 'the installed Hermes is not a version that the pack asks for',
    hint: 'Install such a version, or pass --any-hermes if another Hermes runs this profile.',
  },
  'install/job-needs-withdrawn': {
    severity: 'warning',
    summary: 'a cron job that stays uses something that the release withdraws',
    hint: 'Edit the job, or copy what it needs out of the earlier release.',
  },
  'install/setting-needs-withdrawn': {
    severity: 'warning',
    summary: 'a setting that stays refers to something that the release withdraws',
    hint: 'Edit the setting, or copy what it needs out of the earlier release.',
  },
  'install/not-confirmed': {
    severity: 'error',
    summary: 'the installation was not confirmed',
    hint: 'Answer at a terminal, or pass --yes.',
  },
  'install/changed-file': {
    severity: 'error',
    summary: "the profile's file is not the one that was installed",
    hint: 'If the edit is yours, it can stay: an upgrade keeps it, or stops.',
  },
  'install/missing-file': {
    severity: 'error',
    summary: 'the release has this file, but the profile lacks it',
    hint: 'If you removed it, it can stay away.',
  },
  'install/changed-setting': {
    severity: 'warning',
    summary: "the profile's MCP servers or hooks are not the ones that the release says",
    hint: 'If the edit is not yours, read config.yaml before the agent starts again.',
  },
  'install/not-compared': {
    severity: 'error',
    summary: 'it has been rewritten and no copy of the release is kept, so no pin, signature or approval can cover it',
    hint: 'Run `pack install` with the release that the profile has, then verify it again.',
  },
  'install/changed-job': {
    severity: 'warning',
    summary: "a cron job of the pack's no longer runs what the release says",
    hint: 'If the edit is not yours, read the job in cron/jobs.json before it runs again.',
  },
});
