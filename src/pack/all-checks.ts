import { check as adapter } from '../contracts/adapter/adapter.check.js';
import { check as appliesWhen } from '../contracts/applies-when/applies-when.check.js';
import { check as capability } from '../contracts/capability/capability.check.js';
import { check as component } from '../contracts/component/component.check.js';
import { check as report } from '../contracts/report/report.check.js';
import type { Check } from '../core/check.js';
import { check as undeclared } from '../hermes/behaviour/undeclared.check.js';
import { check as classification } from '../hermes/classification.check.js';
import { check as settings } from '../hermes/config/settings.check.js';
import { check as extensions } from '../hermes/extensions.check.js';
import { check as checkout } from '../hermes/files/checkout.check.js';
import { check as needed } from '../hermes/files/needed.check.js';
import { check as identity } from '../hermes/identity.check.js';
import { check as jobs } from '../hermes/jobs/jobs.check.js';
import { check as running } from '../hermes/running/running.check.js';
import { check as offered } from '../hermes/skill/offered.check.js';
import { check as skills } from '../hermes/skill/skills.check.js';
import { check as soul } from '../hermes/soul/soul.check.js';
import { check as licenses } from '../license/licenses.check.js';
import { check as provenance } from '../license/provenance.check.js';

/** Every check except the scrub, which runs on its own threads. Add a new check here. */
export const CHECKS: readonly Check[] = [
  adapter,
  appliesWhen,
  capability,
  component,
  report,
  undeclared,
  classification,
  settings,
  extensions,
  checkout,
  needed,
  identity,
  jobs,
  running,
  offered,
  skills,
  soul,
  licenses,
  provenance,
];
