import { expect, test } from 'vitest';
import { drawn, findingsOfEach } from './support.js';

/** One sample for each row of the table, and a word of the name that its finding must give. */
const SAMPLES = `sk-ant-api03-«u90» Anthropic; sk-or-v1-«h64» OpenRouter; sk-proj-«u80» OpenAI; sk-kimi-«a60» Kimi
sk-lf-«uuid» Langfuse; sk-«a48» compatible; AIza«u35» Google; ya29.«u90» Google; GOCSPX-«u28» Google; 1//0«u60» Google
xai-«a80» xAI; gsk_«a52» Groq; hf_«a34» Hugging; r8_«a37» Replicate; pplx-«a48» Perplexity; fw_«a24» Fireworks
nvapi-«u64» NVIDIA; csk-«l48» Cerebras; tgp_v1_«u43» Together; ABSK«b110» Bedrock; up_«a29» Upstage; pa-«u43» Voyage
vck_«a56» Vercel; tvly-«a32» Tavily; fc-«h32» Firecrawl; BSA«u28» Brave; jina_«a60» Jina; bb_live_«u27» Browserbase
bu_«u43» Browser; apify_api_«a36» Apify; e2b_«h40» E2B; dtn_«h64» Daytona; hsk_«h32» Hindsight; m0-«a40» Mem0
hch-«a40» Honcho; sm_«a60» Supermemory; pcsk_«a6»_«a60» Pinecone; lsv2_pt_«h32»_«h10» LangSmith; wandb_v1_«a70» Biases
rpa_«a44» RunPod; «uuid»:«h32» fal; «h32».«a16» Z.AI; xoxb-«d12»-«d12»-«a24» Slack; xoxd-«a60» Slack
«d10»:AA«u33» Telegram; M«a25».«u6».«u38» Discord; syt_«a8»_«a20»_«a6» Matrix; EAA«a150» Meta
AAAAAAAAAAAAAAAAAAAAAM«a24»%3D«a50» bearer; ghs_«a36» GitHub; github_pat_«a22»_«a59» GitHub; glpat-«u20» GitLab
ATATT«u180» Atlassian; npm_«a36» npm; pypi-«u150» PyPI; rubygems_«h48» RubyGems; oy2«l43» NuGet; cio«a32» crates
dckr_pat_«u27» Docker; AKCp«a69» JFrog; CCIPAT_«a22»_«h40» CircleCI; bkua_«h40» Buildkite; squ_«h40» SonarQube
sgp_«h40» Sourcegraph; AKIA«L16» AWS; «a3»8Q~«u34» Entra; LTAI«a20» Alibaba; AKID«a32» Tencent; dop_v1_«h64» DigitalOcean
cfut_«a48» Cloudflare; fo1_«u43» Fly; HRKU-«u60» Heroku; nfp_«a36» Netlify; vcp_«a56» Vercel; rnd_«a28» Render
tskey-auth-«a17»-«a32» Tailscale; hvs.«u90» Vault; «a14».atlasv1.«a67» Terraform; pul-«h40» Pulumi; dp.pt.«a43» Doppler
ops_eyJ«a200» 1Password; dapi«h32» Databricks; sbp_«h40» Supabase; pscale_pw_«u43» PlanetScale; npg_«a12» Neon
AVNS_«u19» Aiven; rk_live_«a24» Stripe; whsec_«a32» webhook; sk_«h48» secret; sq0atp-«u22» Square; shpat_«h32» Shopify
access_token$production$«l16»$«h32» Braintree; access-production-«uuid» Plaid; SG.«u22».«u43» SendGrid; key-«h32» Mailgun
«h32»-us12 Mailchimp; re_«a8»_«a24» Resend; xkeysib-«h64»-«a16» Brevo; SK«h32» Twilio; ntn_«a46» Notion
lin_api_«a40» Linear; pat«a14».«h64» Airtable; figd_«u40» Figma; pat-na1-«uuid» HubSpot; PMAK-«h24»-«h34» Postman
sntryu_«h64» Sentry; glsa_«a32»_«h8» Grafana; NRAK-«L27» Relic; phx_«a43» PostHog; sl.«u136» Dropbox
sk.eyJ«u60».«u22» Mapbox; CFPAT-«u43» Contentful; AGE-SECRET-KEY-«»1«L58» age; MIIEvQIBADANBgkq«»hkiG9w0BAQEFAAS«b90» RSA
MC4CAQAwBQYD«»K2VwBCIEI«b43» elliptic; xprv«a107» wallet; ou_«h32» Feishu
fal_«a32» fal; bce-v3/ALTAK-«a21»/«h40» Baidu; ms-«uuid» ModelScope; nv-«a36» CLOVA; gAAAAA«u94» Fernet; exa_«a32» Exa
am_«h64» AgentMail; retaindb_«a32» RetainDB; brv_«a32» ByteRover; pat_«a64» Coze; AKLT«a43» Volcengine; ALTAK«a21» Baidu
JDC_«L28» JD; HPUA«L16» Huawei; ncp_iam_«a26» NAVER; SEC«h64» DingTalk; t-g10«a39» Feishu; live_sk_«a28» Toss
glft-«u20» GitLab; hsk-«a32» Hindsight; mem0_«a32» Mem0; fw-«a32» Fireworks`
  .split(/; |\n/)
  .map((row) => row.split(' '));

test('each shape is found in prose and named', async () => {
  const found = await findingsOfEach(SAMPLES.map(([recipe]) => `We have ${drawn(recipe)} here.\n`));
  const unnamed = SAMPLES.filter(
    ([, name], index) => found[index].length !== 1 || !found[index][0].message.includes(name),
  );
  expect(unnamed).toEqual([]);
});

test('each shape passes with a dummy for its random part', async () => {
  const dummies = SAMPLES.map(([recipe]) =>
    recipe
      .replace('«uuid»', '«h8»-«h4»-«h4»-«h4»-«h12»')
      .replace(/«(\w)(\d+)»/g, (_, kind, length) => ('dh'.includes(kind) ? '0' : 'X').repeat(length)),
  );
  const found = await findingsOfEach(dummies.map((dummy) => `We have ${drawn(dummy)} here.\n`));
  expect(dummies.filter((_, index) => found[index].length > 0)).toEqual([]);
});
