import type { TokenShape } from './token-shapes.js';

/** Providers that packs seldom use. Only their prefixes are listed, which keeps the tables short. */
const MARKERS = `Adafruit: aio_, Adobe: p8e-, AI71: ai71-api-, Aikido: AIK_SECRET_ AIK_CI_, Amazon MWS: amzn.mws.,
AppSweep: gs_appsweep_, Arcjet: ajkey_, Asaas: aact_, Axiom: xaat- xapt-, Block Protocol: b10ck5.,
Branch: key_live_ key_test_, Builder.io: bpk-, Cal.com: cal_live_, Canva: cnvca, Cfx.re: cfxk_,
ConfigCat: configcat-sdk-1/, Courier: pk_prod_ dk_prod_, DataStax: AstraCS:, Dependency-Track: odt_,
DevCycle: dvc_server_ dvc_client_ dvc_mobile_, Doppler: dp.scim. dp.audit., DryRun: dryrunsec_, Dub: dub_,
DVC Studio: isat_, Fleetbase: flb_, Flexport: shltm_, Frame.io: fio-u-, Friendli: flp_, Heartland: skapi_cert_,
Hex: hxtp_ hxtw_, Hop: hop_pat_ ptk_, Infracost: ico-, Inngest: signkey-, Instagram: IGQVJ,
Intra 42: s-s4t2ud- s-s4t2af-, Lichess: lip_, MailerSend: mlsn., Mappedin: mik_ mis_, Mastra: msk_,
Mercury: mercury_production_, Mergify: mergify_application_key_, Mintlify: mint_, Nylas: nyk_,
Onfido: api_live. api_sandbox., Open VSX: ovsxat_ ovsxp_, Ory: ory_pat_ ory_wak_ ory_st_ ory_at_ ory_rt_,
Paddle: pdl_live_apikey_, Pangea: pts_, Permit.io: permit_key_, Persona: persona_production_, Pinterest: pina_ pinr_,
Polar: polar_at_ polar_oat_ polar_rt_, Pollinations: plln_sk_, Proof: prf_, PubNub: pub-c- sub-c-, Ramp: ramp_sec_,
Riot Games: RGAPI-, Robinhood: rh-api-, Rootly: rootly_, SaladCloud: salad_cloud_, Salesforce: 3MVG9,
Samsara: samsara_api_, Scalingo: tk-us-, Seam: seam_live seam_test2, Sourcegraph: slk_, StackHawk: hawk.,
Testkube: tkcapi_, Thunderstore: tss_, Tigris: tsec_, Tolgee: tgpak_ tgpat_,
Trigger.dev: tr_dev_ tr_prod_ tr_stg_ tr_pat_, Ubidots: BBUS- BBFF-, Unkey: unkey_, UpCloud: ucat_, Val Town: vtwn_,
VK: vk1.a., WakaTime: waka_, WarpStream: aks_, Workato: wrka-, Xata: xau_, Xendit: xnd_, Zuplo: zpka_`;

function markerRow(entry: string): TokenShape {
  const [provider, prefixes = ''] = entry.split(': ');
  return [`a key of ${provider}`, prefixes, '«a32»', 'Kingfisher', 'U{20,}'];
}

/**
 * Token formats that do not prove a leak, so the author is asked about each match. A row has a name, the prefixes, the
 * form of the rest («a32» is 32 letters or digits), the source of that form, and often a looser pattern.
 */
export const ASKED_TOKENS: readonly TokenShape[] = [
  // The prefix is short or common, or several providers use it.
  ['a Fireworks key', 'fw_ fw- fpk_', '«a32»', 'Hermes', 'A{20,}'],
  ['a Voyage key', 'pa-', '«u43»', 'Kingfisher', 'U{40,}'],
  ['a Firecrawl key', 'fc-', '«h32»', 'Kingfisher', 'A{24,}'],
  ['a Brave Search key', 'BSA', '«u28»', 'Kingfisher', 'U{24,30}'],
  ['a Browser Use key', 'bu_', '«u43»', 'Kingfisher', 'U{36,}'],
  ['a Mem0 key', 'm0- mem0_', '«a40»', 'Kingfisher, Hermes', 'A{20,}'],
  ['a crates.io token', 'cio', '«a32»', 'Kingfisher', 'A{32}'],
  ['a webhook signing secret', 'whsec_', '«b32»', 'Kingfisher', 'B{20,}'],
  ['a secret key', 'sk_', '«h48»', 'Kingfisher', '\\w{28,}'],
  ['a Mailgun key', 'key-', '«h32»', 'gitleaks', '[a-z\\d]{32}'],
  ['a Mailchimp key', '-us', '12', 'gitleaks', '\\d{1,2}', ['H{32}', '«h32»']],
  ['a Twilio key', 'SK', '«h32»', 'gitleaks', 'H{32}'],
  ['a Notion token', 'secret_', '«a43»', 'Kingfisher', 'A{40,}'],
  ['a Fernet token', 'gAAAAA', '«u94»', 'fernet/spec', '[\\w=-]{60,}'],
  ['a Neon password', 'npg_', '«a12»', 'neondatabase/agent-skills', 'A{12,}'],
  ['a ClickHouse Cloud secret', '4b1d', '«a38»', 'gitleaks'],
  ['a DeepL key', ':fx', '', 'Kingfisher', '', ['[\\da-f-]{36}', '«uuid»']],
  ['an eBay client secret', 'PRD- SBX-', '«h8+»-«h4»-«h4»-«h4»-«h4+»', 'Kingfisher'],
  ['a Mercado Pago credential', 'APP_USR-', '«d12+»-«d6»-«h32»-«d8+» «uuid»', 'Kingfisher'],
  ['an Octopus Deploy key', 'API-', '«L26»', 'gitleaks'],
  ['a Statsig or Stytch secret', 'secret-', '«a40+» live-«u35» test-«u35»', 'Kingfisher'],
  ['a ClickUp or Klaviyo key', 'pk_', '«d8+»_«L32» «a34»', 'Kingfisher, TruffleHog'],
  ['a Checkout.com key', 'sk_ sk_test_', '«uuid»', 'Kingfisher'],
  ['a WooCommerce secret', 'cs_', '«h40»', 'Kingfisher'],
  ['a Square token', 'EAAA', '«u60»', 'CredSweeper'],
  ['a MiniMax key', 'MINIMAX-', '«L8»-«L8»-«L8»-«L8»', 'Kingfisher'],
  ['a Zoho token', '1000.', '«h32».«h32»', 'Kingfisher'],
  // A source confirms the prefix, but not the length.
  ['a Kimi key', 'sk-kimi-', '«a60»', 'Hermes, auth.py', 'U{24,}'],
  ['an Alibaba Model Studio key', 'sk-sp-', '«a24+»', 'aliyun/alibabacloud-aiops-skills'],
  ['a fal key', 'fal_', '«a32»', 'Hermes', 'U{20,}'],
  ['an Exa key', 'exa_', '«a32»', 'Hermes', 'A{20,}'],
  ['an AgentMail key', 'am_', '«h64»', 'Hermes', '(?:[a-z]{2}_)?A{20,}'],
  ['a RetainDB key', 'retaindb_', '«a32»', 'Hermes', 'A{16,}'],
  ['a ByteRover key', 'brv_', '«a32»', 'Hermes', 'A{16,}'],
  ['a Hindsight key', 'hsk- hsk_', '«a32»', 'Hermes', '\\w{24,}'],
  ['a Honcho key', 'hch-', 'at-«a40»', 'Hermes, Honcho plugin', 'U{24,}'],
  // Neither the provider nor another scanner confirms the format.
  ['an Upstage key', 'up_', '«a29»', 'unconfirmed', 'A{26,}'],
  ['a ModelScope token', 'ms-', '«uuid»', 'unconfirmed', 'H{8}-[\\da-f-]{27}'],
  ['a NAVER CLOVA Studio key', 'nv-', '«a36»', 'unconfirmed', 'A{32,}'],
  ['a NAVER Cloud key', 'ncp_iam_', '«a20»', 'unconfirmed', 'A{20,}'],
  ['a Baidu Cloud access key id', 'ALTAK', '«a21»', 'unconfirmed', 'A{18,}'],
  ['a Huawei Cloud access key id', 'HPUA', '«L16»', 'unconfirmed', '[A-Z\\d]{16}'],
  ['a DingTalk signing secret', 'SEC', '«h64»', 'unconfirmed', 'H{64}'],
  ['a Feishu access token', 't-g10', '«a39»', 'unconfirmed', '\\w{36,}'],
  ['a Coze token', 'sat_ cztei_', '«a64»', 'unconfirmed', 'A{60,}'],
  ['a Toss Payments widget key', 'live_gsk_', '«a28»', 'unconfirmed', 'A{24,}'],
  ['a Supermemory key', 'sm_', '«a60»', 'unconfirmed', '\\w{40,}'],
  ['a Vercel Blob token', 'vercel_blob_rw_', '«a16»_«a30»', 'unconfirmed', '\\w{24,}'],
  ['an Aiven password', 'AVNS_', '«u19»', 'unconfirmed', 'U{16,}'],
  ['a Brevo SMTP key', 'xsmtpsib-', '«h64»-«a16»', 'unconfirmed', 'U{60,}'],
  ['a Linear OAuth token', 'lin_oauth_', '«a40»', 'unconfirmed', 'A{32,}'],
  // These are at least sometimes meant to be public, in web pages, apps, signed links or manuals.
  ['an X token', 'AAAAAAAAAAAAAAAAAAAAA', 'M«a40»%3D«a50»', 'CredSweeper', '[B-Za-z\\d%][\\w%]{20,60}%[\\w%]{40,90}'],
  ['a temporary AWS access key id', 'ASIA', '«L16»', 'gitleaks', '[A-Z\\d]{16}'],
  ['a Plaid sandbox token', 'access-sandbox-', '«uuid»', 'gitleaks'],
  ['a Stripe test key', 'sk_test_ rk_test_', '«a24»', 'gitleaks', 'A{16,}'],
  ['a Stripe publishable key', 'pk_live_', '«a24+»', 'Kingfisher'],
  ['a Supabase publishable key', 'sb_publishable_', '«u24+»', 'Kingfisher'],
  ['a Flutterwave public key', 'FLWPUBK- FLWPUBK_TEST-', '«h32»-X', 'Kingfisher'],
  ['a Razorpay key id', 'rzp_live_ rzp_test_', '«a14»', 'Kingfisher'],
  ['a Midtrans key', 'Mid-server- Mid-client-', '«u16+»', 'Kingfisher'],
  ['a Firebase messaging key or token', ':APA91b', '«u120+»', 'Kingfisher', '', ['U{11,22}', '«u22»']],
  ...MARKERS.split(/,\s/).map(markerRow),
];
