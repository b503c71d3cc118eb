import { isPatterned } from '../randomness.js';
import { wordList, wordsOf } from '../rule.js';

/** Any one of these words makes a name a placeholder. */
const isPlaceholderWord = wordList(`your you example examples sample placeholder acme contoso fabrikam northwind foo baz
  xyz dummy fake someone somebody username mycompany subdomain doe redacted evil attacker victim malicious`);

/** The names that tutorials give to people. */
const isSamplePerson =
  wordList(`alice bob carol charlie dave eve mallory john jane joe jdoe jsmith smith me name first last
  zhangsan lisi wangwu xiaoming taro hanako honggildong gildong fulano firstname lastname flastname person user users other another new old test tester demo guest anonymous nobody u x y a b c j`);

/** Accounts that container images, clouds and services create. */
const isServiceAccount =
  wordList(`root admin administrator node runner runneradmin ubuntu debian centos fedora alpine ec
  azureuser opc pi vagrant docker app appuser www data web git gitlab jenkins circleci travis ci build builder deploy
  deployer dev developer vscode codespace codespaces coder gitpod jovyan linuxbrew postgres mysql redis nginx apache
  nonroot nextjs service svc worker agent bot hermes claude sandbox shared public default all kali sagemaker airflow
  ansible ftp oracle hadoop spark bun deno python pwuser chrome seluser daytona paperspace site container cloud core operator
  frappe gradle maven tomcat wildfly jboss keycloak argocd flux terraform atlantis renovate sonar nexus odoo rails django
  flask laravel sail php ruby java golang rust cargo conda miniconda anaconda mambauser jupyter rstudio notebook studio playwright puppeteer
  selenium headless kasm appveyor semaphore buildkite bitnami cloudshell azure aws gcp cloudsdk wsuser vcap dyno replit
  sftp sshd system sudo sysadmin superuser devops analyst researcher engineer student teacher employee owner member
  dependabot assistant openclaw codex gemini copilot minecraft plex steam oai wsl linux mac windows vsts usr`);

/** Generic words that samples use as the names of hosts, workspaces and routes. */
const isCommonNoun =
  wordList(`my our some bar abc company org organization domain tenant workspace unknown target host hostname server machine computer laptop desktop pc box vm remote local localhost lan home
  internal intranet corp private prod production staging stage qa uat db database sql cache queue api backend frontend
  gateway gw proxy lb auth sso login mail email smtp mx ns dns vpn bastion jump registry repo cluster master primary replica
  secondary slave main nas printer router device raspberrypi raspberry homeassistant ip address instance client customer
  partner vendor team group project product business corporation enterprise store shop website blog office work school
  university startup brand agency wiki docs jira confluence grafana prometheus kafka rabbitmq mongo mongodb elasticsearch
  vault consul minio ollama metadata google googleapis kubernetes k s pod namespace monitoring metrics logs storage files backup
  overview welcome search account help news banner header hero dashboard portal index feed settings profile about page pages assets images components modules orb lib src bin tailnet ts net com io
  co us eu east west dc ad order orders payment payments billing inventory one two id http https tunnel legacy lab gpu mcp llm model inference final destination source ssh connect directory folder path uploads upload videos video audio photos pictures documents downloads dataset datasets cdrom usb disk static thumbnails avatars movies music tv random words parent child affiliation institution
  broker mqtt sensor camera controller outlet newspaper publication competitor manufacturer supplier prospect hospital
  clinic bank firm empresa ejemplo exemplo dominio correo usuario cliente beispiel exemple arpa truststore pki pihole portainer`);

function isGenericWord(word: string): boolean {
  return isSamplePerson(word) || isServiceAccount(word) || isCommonNoun(word) || isPlaceholderWord(word);
}

function isGenericCompound(word: string): boolean {
  if (isGenericWord(word) || isServiceAccount(word.replace(/s$/, '')) || /^(?:your|example|acme)/.test(word))
    return true;
  for (let cut = 2; cut < word.length - 1; cut++) {
    if (isGenericWord(word.slice(0, cut)) && isGenericWord(word.slice(cut))) return true;
  }
  return false;
}

/**
 * Whether a login, host, domain or workspace has a generic name, such as "deploy" or "my-server", and identifies
 * nobody.
 */
export function isGenericName(name: string): boolean {
  const words = wordsOf(name);
  return words.some(isPlaceholderWord) || words.every((word) => /^x+$/.test(word) || isGenericCompound(word));
}

/** These are generic words too, but each is also a real domain with mailboxes. */
const REAL_DOMAIN = /\b(?:google|claude|docker|ubuntu|debian|apache|oracle|gitlab|python|redis|me|mac)$/;

/** Whether a domain is reserved for documentation by RFC 2606, or is plainly a placeholder. */
export function isExampleDomain(host: string): boolean {
  if (/(?:^|\.)(?:example|test|invalid|localhost)$/i.test(host)) return true;
  const name = host.replace(/(?:\.(?:co|com|ac|org))?\.\w+$/, '');
  return !REAL_DOMAIN.test(name) && isGenericName(name.slice(name.lastIndexOf('.') + 1));
}

/**
 * Numbers reserved for fiction (555 in North America, 7700 900 and 7946 0 in Britain), and public toll-free or service
 * numbers.
 */
const FICTIONAL_OR_PUBLIC_NUMBER =
  /^1?(?:\d{3}555\d{4}|555\d{7})$|^1?8(?:00|88|77|66)\d{7}$|^(?:44|0)(?:7700900|2079460)|^(?:86)?13800138000$/;
/**
 * Seven digits that count or repeat. Only one real number in a million has such a run, whereas one in fifteen thousand
 * contains 12345.
 */
const COUNTING = /1234567|2345678|3456789|9876543|8765432|7654321|(\d)\1{6}/;

/** Whether a phone number, account number or id identifies nobody: it is fictional, public, or counts or repeats. */
export function isMadeUpNumber(number: string): boolean {
  const digits = number.replace(/\D/g, '');
  return FICTIONAL_OR_PUBLIC_NUMBER.test(digits) || COUNTING.test(digits) || isPatterned(number, 0.85);
}
