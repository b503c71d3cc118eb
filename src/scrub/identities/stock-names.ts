import { isOrdinary } from '../local/builder-identity.js';
import { wordList, wordsOf } from '../rule.js';

/** Any one of these makes a name a placeholder. */
const isPlaceholderWord =
  wordList(`your you my our example examples sample placeholder acme contoso fabrikam northwind foo bar
  baz xyz abc dummy fake someone somebody some username company mycompany org organization domain tenant
  workspace subdomain doe unknown redacted evil attacker victim target malicious`);

/** The people of tutorials. */
export const isStockPerson =
  wordList(`alice bob carol charlie dave eve mallory john jane joe jdoe jsmith smith me name first last
  zhangsan lisi wangwu xiaoming taro hanako honggildong gildong fulano firstname lastname flastname person user users other another new old test tester demo guest anonymous nobody u x y a b c j`);

/** Accounts that images, clouds and services create. */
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

/** What hosts, workspaces and routes are called when they stand for any such thing. */
const isCommonNoun =
  wordList(`host hostname server machine computer laptop desktop pc box vm remote local localhost lan home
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

function isStockWord(word: string): boolean {
  return isStockPerson(word) || isServiceAccount(word) || isCommonNoun(word) || isPlaceholderWord(word);
}

function isStockCompound(word: string): boolean {
  if (isStockWord(word) || isServiceAccount(word.replace(/s$/, '')) || /^(?:your|example|acme)/.test(word)) return true;
  for (let cut = 2; cut < word.length - 1; cut++) {
    if (isStockWord(word.slice(0, cut)) && isStockWord(word.slice(cut))) return true;
  }
  return false;
}

/** The surnames that writers reach for. */
const isStockSurname = wordList(`chen wang zhang patel garcia martinez rodriguez lopez johnson williams jones davis
  wilson anderson thompson nguyen tanaka suzuki yamada sato silva santos mueller schmidt`);

/** Whether a name is all common words and names, as invented ones are. Some real ones are too, so this alone excuses nothing. */
export function isCommonplace(name: string): boolean {
  return wordsOf(name).every(
    (word) => word.length < 4 || isStockCompound(word) || isStockSurname(word) || isOrdinary(word),
  );
}

/** Whether a login, host, domain or workspace stands for anyone's, and so identifies nobody. */
export function isStockName(name: string): boolean {
  const words = wordsOf(name);
  return words.some(isPlaceholderWord) || /xxx/i.test(name) || words.every(isStockCompound);
}
