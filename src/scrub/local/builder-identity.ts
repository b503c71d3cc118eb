import { words } from '../../core/text.js';
import { unicodePattern } from '../../core/unicode-pattern.js';
import { isEnglishWord } from '../../host/dictionary.js';
import { hostNames, loginNames, variables } from '../../host/environment.js';
import { configuredGitIdentity } from '../../host/git-queries.js';

// Accounts, roles and machines that many people share.
const GENERIC_WORDS = new Set(
  words(`a action actions admin administrator agent ai air alpine anon anonymous anthropic app apprunner appuser appveyor
  arch archlinux assistant author authors automation azure azureuser bar bitbucket bitnami bot box build buildbot builder
  buildkit buildkite buildkitsandbox centos ci circleci claude cloud cloudshell code coder codespace codespaces codex
  colima committer computer container copilot debian default demo dependabot deploy desktop dev devbox devcontainer
  developer devops docker doe ec email example fedora foo foobar gemini gha git github gitlab gitpod gpu guest hermes home
  homelab homeserver host hostname imac ip jane jdoe jenkins john johndoe jovyan jupyter kali laptop lima linux local
  localdomain localhost mac macbook macmini macos mail main maintainer maintainers me mini my myuser name nas nginx nixos
  no nobody node nodejs nonroot noreply ollama openai openclaw ops orbstack pack pc pi podman postgres pro prod proxmox
  python raspberrypi redis release reply root runner runneradmin runsc sandbox server staging studio synology sysadmin
  system team test tester testuser the thinkpad travis ubuntu unknown user username vagrant vercel vm vps vscode vsts
  web win windows work worker workstation wsl www data you your`),
);

// Given names that samples often use, and that our English dictionary lacks.
const SAMPLE_NAMES = new Set(
  words(`aaron adam ahmed alex alexander alice amanda amir andrea andreas andrew andy angela anne anthony brian carlos charles
  chris christian christopher claire daniel dave david diana diego elena elizabeth emily eric erik ethan fatima felix
  george greg hannah ian ivan jacob jamie jason jeff jennifer jessica jonathan jose joseph juan julia justin karen kate
  kevin laura linda lisa lucas lucy luis marco marcus marie mary matthew maya michael michelle nathan nicole nina noah
  olivia omar oliver pablo patrick paula priya rachel richard robert ryan sara sarah scott simon sofia sophie stefan
  stephen steve steven susan taylor thomas william`),
);

const SHORTEST = 4;
const WORD = unicodePattern(String.raw`[\p{L}\p{M}]+`, 'g');

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(WORD(name)) ?? [];
}

function isGeneric(name: string): boolean {
  return name.length < SHORTEST || wordsOf(name).every((word) => GENERIC_WORDS.has(word));
}

function isOrdinary(word: string): boolean {
  return GENERIC_WORDS.has(word) || SAMPLE_NAMES.has(word) || isEnglishWord(word);
}

/** Whether a name is unusual enough to search for. "Mark Baker" and "mark42" identify someone, but "mark" does not. */
export function isDistinctiveName(name: string): boolean {
  return !isGeneric(name) && !(/^[a-z]+$/i.test(name) && isOrdinary(name.toLowerCase()));
}

/** A host name of ordinary words, such as "code-review" or "api-01", describes a job and identifies nobody. */
function isDistinctiveHost(label: string): boolean {
  return !isGeneric(label) && !wordsOf(label).every((word) => word.length < SHORTEST || isOrdinary(word));
}

function isDistinctiveAddress(address: string): boolean {
  const [mailbox = '', domain = ''] = address.split('@');
  const sharedDomain = /(?:^|\.)(?:example|test|invalid|local|localhost|localdomain|github|gitlab|anthropic)\b/i;
  return !(wordsOf(mailbox).every((word) => GENERIC_WORDS.has(word)) && sharedDomain.test(domain));
}

async function gitIdentity(folder: string | undefined): Promise<string[]> {
  const fromEnvironment = variables('GIT_AUTHOR_NAME', 'GIT_AUTHOR_EMAIL', 'GIT_COMMITTER_NAME', 'GIT_COMMITTER_EMAIL');
  return [...(await configuredGitIdentity(folder)), ...fromEnvironment]
    .map((value) => value.trim())
    .filter((value) => (value.includes('@') ? isDistinctiveAddress(value) : isDistinctiveName(value)));
}

/** The user's login, host name and git identity, except those that are too common to identify anyone. */
export async function builderIdentities(folder: string | undefined): Promise<string[]> {
  const git = gitIdentity(folder);
  const logins = [...new Set(loginNames())].filter(isDistinctiveName);
  const hosts = [...new Set(hostNames().map((name) => name.replace(/\..*/, '')))].filter(isDistinctiveHost);
  return [...new Set([...logins, ...hosts, ...(await git)])];
}
