import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'config/job-blocked': {
    severity: 'error',
    summary: 'Hermes scans a job and its skills before each run, and blocks this one',
    hint: 'Reword the text. To keep a job quiet when it has nothing to report, write "reply with [SILENT]".',
  },
  'config/job-script': {
    severity: 'error',
    summary: "Hermes cannot run a job's script",
    hint: 'Put a Python or .sh script in the root scripts/ folder, and give its path relative to that folder.',
  },
  'config/job-expired': {
    severity: 'warning',
    summary: 'a job is scheduled to run once, at a time that has passed',
    hint: 'Remove the job, or give it a schedule that repeats.',
  },
  'config/job-without-id': {
    severity: 'warning',
    summary: 'a job has no id, so it cannot be resumed, and later releases of Hermes drop it',
    hint: 'Give it an "id" that stays the same from release to release.',
  },
});
