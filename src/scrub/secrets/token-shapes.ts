import type { Code } from '../../core/finding.js';

/**
 * What it is; its prefixes, separated by spaces; a pattern for the rest; and, for the few whose marker is not at the
 * start, a pattern for what comes before. Before a count in braces, A is a letter or digit, H a hex digit, U a base64url
 * character and B a base64 character.
 * Lengths are generous, since providers change them. Adding a shape is adding a row.
 */
export type TokenShape = readonly [name: string, prefixes: string, body: string, lead?: string];

const TOKENS: readonly TokenShape[] = [
  // Models
  ['an Anthropic key', 'sk-ant-', 'U{24,}'],
  ['an OpenRouter key', 'sk-or-', 'U{24,}'],
  ['an OpenAI key', 'sk-proj- sk-svcacct- sk-admin-', 'U{24,}'],
  ['a Kimi key', 'sk-kimi-', 'U{24,}'],
  ['a Langfuse secret key', 'sk-lf-', 'U{24,}'],
  ['a key of OpenAI or a compatible provider', 'sk-', 'U{20,}'],
  ['a Google API key', 'AIza', 'U{30,}'],
  ['a Google access token', 'ya29. AQ.Ab', '[\\w.-]{30,}'],
  ['a Google OAuth client secret', 'GOCSPX-', 'U{20,}'],
  ['a Google refresh token', '1//0', 'U{36,}'],
  ['an xAI key', 'xai-', 'U{32,}'],
  ['a Groq key', 'gsk_', 'A{32,}'],
  ['a Hugging Face token', 'hf_ api_org_', 'A{28,}'],
  ['a Replicate token', 'r8_', 'A{30,}'],
  ['a Perplexity key', 'pplx-', 'A{32,}'],
  ['a Fireworks key', 'fw_ fw- fpk_', 'A{20,}'],
  ['an NVIDIA key', 'nvapi-', 'U{32,}'],
  ['a Cerebras key', 'csk-', 'A{32,}'],
  ['a Together key', 'tgp_v1_', 'U{32,}'],
  ['an Amazon Bedrock key', 'ABSK bedrock-api-key-', 'B{60,}'],
  ['an Upstage key', 'up_', 'A{26,}'],
  ['a Voyage key', 'pa-', 'U{40,}'],
  ['a Vercel AI Gateway key', 'vck_', 'A{24,}'],
  ['a fal key', 'fal_', 'U{20,}'],
  ['a Baidu Cloud key', 'bce-v3/ALTAK-', 'A{16,}/A{32,}'],
  ['a ModelScope token', 'ms-', 'H{8}-[\\da-f-]{27}'],
  ['a NAVER CLOVA Studio key', 'nv-', 'A{32,}'],
  ['a Fernet token', 'gAAAAA', '[\\w=-]{60,}'],
  // Search, memory and tools
  ['an Exa key', 'exa_', 'A{20,}'],
  ['an AgentMail key', 'am_', '(?:[a-z]{2}_)?A{20,}'],
  ['a RetainDB key', 'retaindb_', 'A{16,}'],
  ['a ByteRover key', 'brv_', 'A{16,}'],
  ['a Coze token', 'pat_ sat_ cztei_', 'A{60,}'],
  ['a Tavily key', 'tvly-', 'U{24,}'],
  ['a Firecrawl key', 'fc-', 'A{24,}'],
  ['a Brave Search key', 'BSA', 'U{24,30}'],
  ['a Jina key', 'jina_', 'U{40,}'],
  ['a Browserbase key', 'bb_live_ bb_test_', 'U{20,}'],
  ['a Browser Use key', 'bu_', 'U{36,}'],
  ['an Apify token', 'apify_api_', 'A{28,}'],
  ['an E2B key', 'e2b_', 'A{32,}'],
  ['a Daytona key', 'dtn_', 'A{32,}'],
  ['a Hindsight key', 'hsk_ hsk-', '\\w{24,}'],
  ['a Mem0 key', 'm0- mem0_', 'A{20,}'],
  ['a Honcho key', 'hch-', 'U{24,}'],
  ['a Supermemory key', 'sm_', '\\w{40,}'],
  ['a Pinecone key', 'pcsk_', '\\w{32,}'],
  ['a LangSmith key', 'lsv2_', '\\w{32,}'],
  ['a Weights & Biases key', 'wandb_v1_', '\\w{32,}'],
  ['a RunPod key', 'rpa_', 'A{32,}'],
  // Chat
  ['a Slack token', 'xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp- xoxe.', '[\\w.-]{20,}'],
  ['a Slack session cookie', 'xoxd-', '[\\w%+/=]{30,}'],
  ['a Telegram bot token', ':AA', 'U{30,}', '\\d{6,12}'],
  ['a DingTalk signing secret', 'SEC', 'H{64}'],
  ['a Feishu access token', 't-g10', '\\w{36,}'],
  ['a Matrix access token', 'syt_ syr_ mct_', '\\w{24,}'],
  ['a Meta access token', 'EAA', 'A{80,}'],
  ['an X bearer token', 'AAAAAAAAAAAAAAAAAAAAA', '[B-Za-z\\d%][\\w%]{20,60}%[\\w%]{40,90}'],
  // Code hosts, registries and CI
  ['a GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_', 'A{20,}'],
  ['a GitHub token', 'github_pat_', '\\w{30,}'],
  [
    'a GitLab token',
    'glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glagent- glft- glffct- glimt- glwt- GR1348941',
    'U{18,}(?:\\.\\w+)*',
  ],
  ['an Atlassian token', 'ATATT ATCTT ATBB', '[\\w=-]{28,}'],
  ['an npm token', 'npm_', 'A{30,}'],
  ['a PyPI token', 'pypi-', 'U{48,}'],
  ['a RubyGems key', 'rubygems_', 'H{40,}'],
  ['a NuGet key', 'oy2', '[a-z\\d]{43}'],
  ['a crates.io token', 'cio', 'A{32}'],
  ['a Docker token', 'dckr_pat_ dckr_oat_', 'U{20,}'],
  ['a JFrog token', 'AKCp cmVmdGtu', 'A{50,}'],
  ['a CircleCI token', 'CCIPAT_ CCIPRJ_', '\\w{32,}'],
  ['a Buildkite token', 'bkua_', 'A{32,}'],
  ['a SonarQube token', 'squ_ sqp_ sqa_', 'H{40}'],
  ['a Sourcegraph token', 'sgp_', '\\w{40,}'],
  // Clouds
  ['an AWS access key id', 'AKIA ASIA ABIA ACCA', '[A-Z\\d]{16}'],
  ['a Microsoft Entra client secret', '8Q~ 7Q~', '[\\w~.-]{30,36}', '[\\w~.-]{3}'],
  ['an Alibaba Cloud access key id', 'LTAI', 'A{12,24}'],
  ['a Tencent Cloud secret id', 'AKID', 'A{32}'],
  ['a Volcengine access key id', 'AKLT', 'A{32,}'],
  ['a Baidu Cloud access key id', 'ALTAK', 'A{18,}'],
  ['a JD Cloud access key id', 'JDC_', '[A-Z\\d]{28}'],
  ['a Huawei Cloud access key id', 'HPUA', '[A-Z\\d]{16}'],
  ['a NAVER Cloud key', 'ncp_iam_', 'A{20,}'],
  ['a DigitalOcean token', 'dop_v1_ doo_v1_ dor_v1_', 'H{48,}'],
  ['a Cloudflare token', 'cfut_ cfat_ cfk_', 'A{36,}'],
  ['a Fly.io token', 'fo1_ fm1r_ fm2_', '[\\w+/=-]{40,}'],
  ['a Heroku key', 'HRKU-', 'U{32,}'],
  ['a Netlify token', 'nfp_', 'A{32,}'],
  ['a Vercel token', 'vcp_ vercel_blob_rw_', '\\w{24,}'],
  ['a Render key', 'rnd_', 'A{24,}'],
  ['a Tailscale key', 'tskey-', 'U{20,}'],
  ['a Vault token', 'hvs. hvb. hvr.', 'U{24,}'],
  ['a Terraform Cloud token', '.atlasv1.', 'U{40,}', 'A{14}'],
  ['a Pulumi token', 'pul-', 'H{40}'],
  ['a Doppler token', 'dp.pt. dp.st. dp.sa. dp.ct.', '[\\w.-]{36,}'],
  ['a 1Password service account token', 'ops_ey', '[\\w+/=-]{60,}'],
  ['a Databricks token', 'dapi', 'H{32}(?:-\\d)?'],
  // Databases
  ['a Supabase secret', 'sbp_ sb_secret_', 'U{24,}'],
  ['a PlanetScale secret', 'pscale_tkn_ pscale_pw_ pscale_oauth_', 'U{28,}'],
  ['a Neon secret', 'napi_ npg_', 'A{12,}'],
  ['an Aiven password', 'AVNS_', 'U{16,}'],
  // Payment
  ['a Stripe secret key', 'sk_live_ sk_test_ rk_live_ rk_test_', 'A{16,}'],
  ['a webhook signing secret', 'whsec_', 'B{20,}'],
  ['a secret key', 'sk_', '\\w{28,}'],
  ['a Toss Payments secret key', 'live_sk_ live_gsk_', 'A{24,}'],
  ['a Square secret', 'sq0atp- sq0csp-', 'U{22,}'],
  ['a Shopify token', 'shpat_ shpss_ shpca_ shppa_', 'A{32}'],
  ['a Braintree token', 'access_token$production$', '\\w{16}\\$H{32}'],
  ['a Plaid access token', 'access-production- access-development-', '[\\da-f-]{36}'],
  // Mail and telephony
  ['a SendGrid key', 'SG.', 'U{16,}\\.U{24,}'],
  ['a Mailgun key', 'key-', '[a-z\\d]{32}'],
  ['a Mailchimp key', '-us', '\\d{1,2}', 'H{32}'],
  ['a Resend key', 're_', 'A{8}_A{20,}'],
  ['a Brevo key', 'xkeysib- xsmtpsib-', 'U{60,}'],
  ['a Twilio key', 'SK', 'H{32}'],
  // Other services
  ['a Notion token', 'ntn_ secret_', 'A{40,}'],
  ['a Linear key', 'lin_api_ lin_oauth_', 'A{32,}'],
  ['an Airtable token', 'pat', 'A{14}\\.H{64}'],
  ['a Figma token', 'figd_', 'U{32,}'],
  ['a HubSpot token', 'pat-na1- pat-na2- pat-eu1-', '[\\da-f-]{36}'],
  ['a Postman key', 'PMAK-', '[\\da-f-]{48,}'],
  ['a Sentry token', 'sntrys_ sntryu_', '[\\w+/=]{40,}'],
  ['a Grafana token', 'glsa_ glc_', '[\\w+/=]{32,}'],
  ['a New Relic key', 'NRAK- NRII-', 'U{24,}'],
  ['a PostHog personal key', 'phx_', 'A{36,}'],
  ['a Dropbox token', 'sl.', '[\\w.-]{100,}'],
  ['a Mapbox secret token', 'sk.ey', 'U{30,}\\.U{20,}'],
  ['a Contentful token', 'CFPAT-', 'U{36,}'],
];

/** Private keys without their armour, known by how their encoding starts. */
const PRIVATE_KEYS: readonly TokenShape[] = [
  ['an age identity', 'AGE-SECRET-KEY-1', 'A{50,}'],
  ['an RSA private key', 'IBADANBgkqhkiG9 IBAAKCAQEA IBAAKCAgEA', 'B{32,}', 'MIIA{3}'],
  ['an elliptic-curve private key', 'MHcCAQEEI MIGHAgEAMBMGByq MC4CAQAwBQYDK2V', 'B{42,}'],
  ['an extended wallet key', 'xprv', 'A{100,}'],
];

const CHAT_IDS: readonly TokenShape[] = [
  ['the id of a Feishu chat or user', 'oc_ ou_', 'H{32}'],
  ['the id of a WeChat user', 'wxid_', '[a-z\\d]{12,16}'],
  ['the id of a Google Chat space', '/AA', 'U{9}', 'spaces'],
];

/** Tokens with no marker at all, looked for at the start of each long run. */
export const UNMARKED_SHAPES: readonly (readonly [name: string, pattern: RegExp])[] = [
  ['a Discord bot token', /[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,40}/y],
  ['a Bitwarden access token', /(?<=0\.)[\da-f-]{36}\.[A-Za-z\d]{30}:[\w+/]{22}==/y],
  ['a fal key', /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}:[\da-f]{32}\b/y],
  ['a Z.AI or Ollama key', /[\da-f]{32}\.[\w-]{16,24}(?![\w.-]*\w)/y],
];

export const SHAPES: readonly (readonly [Code, readonly TokenShape[]])[] = [
  ['secret/token', TOKENS],
  ['secret/private-key', PRIVATE_KEYS],
  ['identity/chat-id', CHAT_IDS],
];
