import { codes as adapterCodes } from './adapter.js';
import { codes as appliesWhenCodes } from './applies-when.js';
import { codes as approvalsCodes } from './approvals.js';
import { codes as archiveCodes } from './archive.js';
import { codes as capabilityCodes } from './capability.js';
import { codes as checkoutCodes } from './checkout.js';
import { codes as componentCodes } from './component.js';
import { codes as configCodes } from './config.js';
import { codes as exportCodes } from './export.js';
import { codes as extensionsCodes } from './extensions.js';
import { codes as fixCodes } from './fix.js';
import { codes as hermesCodes } from './hermes.js';
import { codes as installCodes } from './install.js';
import { codes as installedCodes } from './installed.js';
import { codes as jobsCodes } from './jobs.js';
import { codes as licenseCodes } from './license.js';
import { codes as neededFilesCodes } from './needed-files.js';
import { codes as offeredSkillsCodes } from './offered-skills.js';
import { codes as publishCodes } from './publish.js';
import { codes as releaseCodes } from './release.js';
import { codes as reportCodes } from './report.js';
import { codes as scrubCodes } from './scrub.js';
import { codes as skillCodes } from './skill.js';
import { codes as soulCodes } from './soul.js';
import { codes as sourceCodes } from './source.js';
import { codes as syncCodes } from './sync.js';
import { codes as vendorCodes } from './vendor.js';

/** Every finding that the tool can report, by its code. */
export const CATALOGUE = {
  ...adapterCodes,
  ...appliesWhenCodes,
  ...approvalsCodes,
  ...archiveCodes,
  ...capabilityCodes,
  ...checkoutCodes,
  ...componentCodes,
  ...configCodes,
  ...exportCodes,
  ...extensionsCodes,
  ...fixCodes,
  ...hermesCodes,
  ...installCodes,
  ...installedCodes,
  ...jobsCodes,
  ...licenseCodes,
  ...neededFilesCodes,
  ...offeredSkillsCodes,
  ...publishCodes,
  ...releaseCodes,
  ...reportCodes,
  ...scrubCodes,
  ...skillCodes,
  ...soulCodes,
  ...sourceCodes,
  ...syncCodes,
  ...vendorCodes,
};

export type Code = keyof typeof CATALOGUE;
