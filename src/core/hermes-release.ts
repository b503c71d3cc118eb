// Written by scripts/hermes-facts.py from Hermes Agent 0.18.2 (Nous Research, MIT). Do not edit.
export const MEASURED_RELEASE = {
  version: '0.18.2',
  configVersion: 33,
  bundledSkills: `airtable apple-notes apple-reminders architecture-diagram arxiv ascii-art ascii-video
    audiocraft-audio-generation baoyu-infographic blogwatcher claude-code claude-design
    codebase-inspection codex comfyui computer-use design-md dogfood evaluating-llms-harness
    excalidraw findmy gif-search github-auth github-code-review github-issues github-pr-workflow
    github-repo-management google-workspace heartmula hermes-agent hermes-agent-skill-authoring
    himalaya huggingface-hub humanizer imessage jupyter-live-kernel llama-cpp llm-wiki
    manim-video maps nano-pdf node-inspect-debugger notion obsidian ocr-and-documents opencode
    openhue p5js petdex plan polymarket popular-web-designs powerpoint pretext python-debugpy
    requesting-code-review research-paper-writing segment-anything-model serving-llms-vllm
    simplify-code sketch songsee songwriting-and-ai-music spike systematic-debugging
    teams-meeting-pipeline test-driven-development touchdesigner-mcp weights-and-biases xurl
    youtube-content yuanbao`,
  bundledFolders: `audiocraft lm-evaluation-harness segment-anything vllm`,
  tools: `browser_back browser_cdp browser_click browser_console browser_dialog browser_get_images
    browser_navigate browser_press browser_scroll browser_snapshot browser_type browser_vision
    clarify close_terminal computer_use cronjob delegate_task discord discord_admin execute_code
    feishu_doc_read feishu_drive_add_comment feishu_drive_list_comment_replies
    feishu_drive_list_comments feishu_drive_reply_comment ha_call_service ha_get_state
    ha_list_entities ha_list_services image_generate kanban_block kanban_comment kanban_complete
    kanban_create kanban_heartbeat kanban_link kanban_list kanban_show kanban_unblock memory
    patch process project_create project_list project_switch read_file read_terminal
    search_files session_search skill_manage skill_view skills_list spotify_albums
    spotify_devices spotify_library spotify_playback spotify_playlists spotify_queue
    spotify_search terminal text_to_speech todo video_analyze video_generate vision_analyze
    web_extract web_search write_file x_search xai_video_edit xai_video_extend
    yb_query_group_info yb_query_group_members yb_search_sticker yb_send_dm yb_send_sticker`,
  toolsets: `browser browser-cdp clarify code_execution computer_use cronjob delegation discord discord_admin
    feishu_doc feishu_drive file hermes-yuanbao homeassistant image_gen kanban memory project
    session_search skills spotify terminal todo tts video video_gen vision web x_search`,
  toolsetGroups: `coding context_engine debugging hermes-acp hermes-api-server hermes-bluebubbles hermes-cli
    hermes-cron hermes-dingtalk hermes-discord hermes-email hermes-feishu hermes-gateway
    hermes-homeassistant hermes-matrix hermes-mattermost hermes-qqbot hermes-signal hermes-slack
    hermes-sms hermes-telegram hermes-webhook hermes-wecom hermes-wecom-callback hermes-weixin
    hermes-whatsapp safe search yuanbao`,
  commands: `agents approve background bg billing blueprint bp branch browser btw bundles busy clear
    codex-runtime codex_runtime commands compact compose compress config copy credits cron
    curator debug deny exit fast footer fork gateway generate-pet goal handoff hatch help
    history image indicator insights journey kanban learn learning memory memory-graph moa model
    new paste personality pet platform platforms plugins profile prompt q queue quit reasoning
    redraw reload reload-mcp reload-skills reload_mcp reload_skills reset restart resume retry
    rollback save sb sessions set-home sethome skills skin snap snapshot start status statusbar
    steer stop subgoal suggest suggestions tasks timestamps title tools toolsets topic ts undo
    update usage v verbose version voice whoami yolo`,
  credentialStores: `.anthropic_oauth.json .env auth.json auth.lock auth/google_oauth.json cache/bws_cache.json
    webhook_subscriptions.json`,
  bundledPlugins: `alibaba-coding-plan-provider alibaba-provider anthropic-provider arcee-provider
    azure-foundry-provider basic bedrock-provider browser-browser-use browser-browserbase
    browser-firecrawl browser/browser_use browser/browserbase browser/firecrawl byterover
    chronos copilot-acp-provider copilot-provider cron_providers/chronos custom-provider
    dashboard_auth/basic dashboard_auth/drain dashboard_auth/nous dashboard_auth/self_hosted
    deepinfra deepinfra-provider deepseek-provider dingtalk-platform discord-platform
    disk-cleanup drain email-platform fal feishu-platform fireworks-provider gemini-provider
    gmi-provider google_chat-platform google_meet hindsight holographic homeassistant-platform
    honcho huggingface-provider image_gen/deepinfra image_gen/fal image_gen/krea
    image_gen/openai image_gen/openai-codex image_gen/openrouter image_gen/xai irc-platform
    kilocode-provider kimi-coding-provider krea langfuse line-platform matrix-platform
    mattermost-platform mem0 memory/byterover memory/hindsight memory/holographic memory/honcho
    memory/mem0 memory/openviking memory/retaindb memory/supermemory minimax-provider
    model-providers/alibaba model-providers/alibaba-coding-plan model-providers/anthropic
    model-providers/arcee model-providers/azure-foundry model-providers/bedrock
    model-providers/copilot model-providers/copilot-acp model-providers/custom
    model-providers/deepinfra model-providers/deepseek model-providers/fireworks
    model-providers/gemini model-providers/gmi model-providers/huggingface
    model-providers/kilocode model-providers/kimi-coding model-providers/minimax
    model-providers/nous model-providers/novita model-providers/nvidia
    model-providers/ollama-cloud model-providers/openai-codex model-providers/opencode-zen
    model-providers/openrouter model-providers/qwen-oauth model-providers/stepfun
    model-providers/upstage model-providers/vertex model-providers/xai model-providers/xiaomi
    model-providers/zai nemo_relay nous nous-provider novita-provider ntfy-platform
    nvidia-provider observability/langfuse observability/nemo_relay ollama-cloud-provider openai
    openai-codex openai-codex-provider opencode-zen-provider openrouter openrouter-provider
    openviking photon-platform platforms/dingtalk platforms/discord platforms/email
    platforms/feishu platforms/google_chat platforms/homeassistant platforms/irc platforms/line
    platforms/matrix platforms/mattermost platforms/ntfy platforms/photon platforms/raft
    platforms/simplex platforms/slack platforms/sms platforms/teams platforms/telegram
    platforms/wecom platforms/whatsapp qwen-oauth-provider raft-platform retaindb
    security-guidance self-hosted simplex-platform slack-platform sms-platform spotify
    stepfun-provider supermemory teams-platform teams_pipeline telegram-platform
    upstage-provider vertex-provider video_gen/deepinfra video_gen/fal video_gen/xai
    web-brave-free web-ddgs web-exa web-firecrawl web-parallel web-searxng web-tavily web-xai
    web/brave_free web/ddgs web/exa web/firecrawl web/parallel web/searxng web/tavily web/xai
    wecom-platform whatsapp-platform xai xai-provider xiaomi-provider zai-provider`,
  withheldVariables: `AGENT_BROWSER_ENGINE ALIBABA_CODING_PLAN_API_KEY ALIBABA_CODING_PLAN_BASE_URL ANTHROPIC_API_KEY
    ANTHROPIC_BASE_URL ANTHROPIC_TOKEN API_SERVER_ENABLED API_SERVER_HOST API_SERVER_KEY
    API_SERVER_MODEL_NAME API_SERVER_PORT ARCEEAI_API_KEY ARCEE_BASE_URL
    AWS_BEARER_TOKEN_BEDROCK AZURE_FOUNDRY_API_KEY AZURE_FOUNDRY_BASE_URL BEDROCK_BASE_URL
    BLUEBUBBLES_ALLOWED_USERS BLUEBUBBLES_ALLOW_ALL_USERS BLUEBUBBLES_PASSWORD
    BLUEBUBBLES_SERVER_URL BRAVE_SEARCH_API_KEY BROWSERBASE_API_KEY BROWSERBASE_PROJECT_ID
    BROWSER_USE_API_KEY BRV_API_KEY CAMOFOX_API_KEY CAMOFOX_URL COHERE_API_KEY
    COPILOT_ACP_BASE_URL COPILOT_API_BASE_URL COPILOT_GITHUB_TOKEN DASHSCOPE_API_KEY
    DASHSCOPE_BASE_URL DAYTONA_API_KEY DEEPINFRA_API_KEY DEEPINFRA_BASE_URL DEEPSEEK_API_KEY
    DEEPSEEK_BASE_URL DINGTALK_ALLOWED_USERS DINGTALK_CLIENT_ID DINGTALK_CLIENT_SECRET
    DINGTALK_HOME_CHANNEL DINGTALK_HOME_CHANNEL_NAME DINGTALK_WEBHOOK_URL DISCORD_ALLOWED_USERS
    DISCORD_ALLOW_ALL_USERS DISCORD_AUTO_THREAD DISCORD_BOT_TOKEN DISCORD_FREE_RESPONSE_CHANNELS
    DISCORD_HOME_CHANNEL DISCORD_HOME_CHANNEL_NAME DISCORD_REPLY_TO_MODE DISCORD_REQUIRE_MENTION
    ELEVENLABS_API_KEY EMAIL_ADDRESS EMAIL_ALLOWED_USERS EMAIL_HOME_ADDRESS
    EMAIL_HOME_ADDRESS_NAME EMAIL_IMAP_HOST EMAIL_PASSWORD EMAIL_SMTP_HOST EMAIL_SMTP_PORT
    EXA_API_KEY FAL_KEY FEISHU_ALLOWED_USERS FEISHU_ALLOW_ALL_USERS FEISHU_APP_ID
    FEISHU_APP_SECRET FEISHU_DOMAIN FEISHU_HOME_CHANNEL FEISHU_HOME_CHANNEL_NAME
    FIRECRAWL_API_KEY FIRECRAWL_API_URL FIRECRAWL_BROWSER_TTL FIRECRAWL_GATEWAY_URL
    FIREWORKS_API_KEY GATEWAY_ALLOWED_USERS GATEWAY_ALLOW_ALL_USERS GATEWAY_PROXY_KEY
    GATEWAY_PROXY_URL GATEWAY_RELAY_DELIVERY_KEY GATEWAY_RELAY_ID GATEWAY_RELAY_SECRET
    GEMINI_API_KEY GEMINI_BASE_URL GH_TOKEN GITHUB_APP_ID GITHUB_APP_INSTALLATION_ID
    GITHUB_APP_PRIVATE_KEY_PATH GITHUB_TOKEN GLM_API_KEY GLM_BASE_URL GMI_API_KEY GMI_BASE_URL
    GOOGLE_API_KEY GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CHAT_ALLOWED_USERS
    GOOGLE_CHAT_HOME_CHANNEL GOOGLE_CHAT_PROJECT_ID GOOGLE_CHAT_SERVICE_ACCOUNT_JSON
    GOOGLE_CHAT_SUBSCRIPTION_NAME GROQ_API_KEY HASS_TOKEN HASS_URL HELICONE_API_KEY
    HERMES_DASHBOARD_SESSION_TOKEN HERMES_LANGFUSE_BASE_URL HERMES_LANGFUSE_PUBLIC_KEY
    HERMES_LANGFUSE_SECRET_KEY HERMES_SIMPLEX_TEXT_BATCH_DELAY HF_BASE_URL HF_TOKEN
    HINDSIGHT_API_KEY HINDSIGHT_API_URL HONCHO_API_KEY HONCHO_BASE_URL IRC_ALLOWED_USERS
    IRC_ALLOW_ALL_USERS IRC_CHANNEL IRC_HOME_CHANNEL IRC_NICKNAME IRC_NICKSERV_PASSWORD IRC_PORT
    IRC_SERVER IRC_SERVER_PASSWORD IRC_USE_TLS KILOCODE_API_KEY KILOCODE_BASE_URL KIMI_API_KEY
    KIMI_BASE_URL KIMI_CN_API_KEY KIMI_CODING_API_KEY KREA_API_KEY LINE_ALLOWED_GROUPS
    LINE_ALLOWED_ROOMS LINE_ALLOWED_USERS LINE_ALLOW_ALL_USERS LINE_CHANNEL_ACCESS_TOKEN
    LINE_CHANNEL_SECRET LINE_HOME_CHANNEL LINE_HOST LINE_PORT LINE_PUBLIC_URL
    LINE_SLOW_RESPONSE_THRESHOLD LLM_MODEL LM_API_KEY LM_BASE_URL MATRIX_ACCESS_TOKEN
    MATRIX_ALLOWED_USERS MATRIX_ALLOW_ALL_USERS MATRIX_AUTO_THREAD MATRIX_DEVICE_ID
    MATRIX_DM_AUTO_THREAD MATRIX_FREE_RESPONSE_ROOMS MATRIX_HOMESERVER MATRIX_HOME_CHANNEL
    MATRIX_HOME_CHANNEL_NAME MATRIX_PASSWORD MATRIX_RECOVERY_KEY MATRIX_REQUIRE_MENTION
    MATRIX_USER_ID MATTERMOST_ALLOWED_CHANNELS MATTERMOST_ALLOWED_USERS
    MATTERMOST_ALLOW_ALL_USERS MATTERMOST_FREE_RESPONSE_CHANNELS MATTERMOST_HOME_CHANNEL
    MATTERMOST_REPLY_MODE MATTERMOST_REQUIRE_MENTION MATTERMOST_TOKEN MATTERMOST_URL
    MEM0_API_KEY MINIMAX_API_KEY MINIMAX_BASE_URL MINIMAX_CN_API_KEY MINIMAX_CN_BASE_URL
    MISTRAL_API_KEY MODAL_TOKEN_ID MODAL_TOKEN_SECRET NOVITA_API_KEY NOVITA_BASE_URL
    NTFY_ALLOWED_USERS NTFY_ALLOW_ALL_USERS NTFY_HOME_CHANNEL NTFY_HOME_CHANNEL_NAME
    NTFY_MARKDOWN NTFY_PUBLISH_TOPIC NTFY_SERVER_URL NTFY_TOKEN NTFY_TOPIC NVIDIA_API_KEY
    NVIDIA_BASE_URL OLLAMA_API_KEY OLLAMA_BASE_URL OPENAI_API_BASE OPENAI_API_KEY
    OPENAI_BASE_URL OPENAI_ORGANIZATION OPENAI_ORG_ID OPENCODE_GO_API_KEY OPENCODE_GO_BASE_URL
    OPENCODE_ZEN_API_KEY OPENCODE_ZEN_BASE_URL OPENROUTER_API_KEY OPENVIKING_API_KEY
    OPENVIKING_ENDPOINT PARALLEL_API_KEY PERPLEXITY_API_KEY PHOTON_ALLOWED_USERS
    PHOTON_ALLOW_ALL_USERS PHOTON_DASHBOARD_HOST PHOTON_HOME_CHANNEL PHOTON_HOME_CHANNEL_NAME
    PHOTON_MARKDOWN PHOTON_MENTION_PATTERNS PHOTON_NODE_BIN PHOTON_PROJECT_ID
    PHOTON_PROJECT_SECRET PHOTON_REACTIONS PHOTON_REQUIRE_MENTION PHOTON_SIDECAR_AUTOSTART
    PHOTON_SIDECAR_PORT PHOTON_SPECTRUM_HOST PHOTON_TELEMETRY QQBOT_HOME_CHANNEL
    QQBOT_HOME_CHANNEL_NAME QQ_ALLOWED_USERS QQ_ALLOW_ALL_USERS QQ_APP_ID QQ_CLIENT_SECRET
    QQ_GROUP_ALLOWED_USERS QQ_SANDBOX RETAINDB_API_KEY RETAINDB_BASE_URL SEARXNG_URL
    SIGNAL_ACCOUNT SIGNAL_ALLOWED_USERS SIGNAL_GROUP_ALLOWED_USERS SIGNAL_HOME_CHANNEL
    SIGNAL_HOME_CHANNEL_NAME SIGNAL_HTTP_URL SIGNAL_IGNORE_STORIES SIMPLEX_ALLOWED_USERS
    SIMPLEX_ALLOW_ALL_USERS SIMPLEX_AUTO_ACCEPT SIMPLEX_GROUP_ALLOWED SIMPLEX_HOME_CHANNEL
    SIMPLEX_HOME_CHANNEL_NAME SIMPLEX_WS_URL SLACK_ALLOWED_USERS SLACK_ALLOW_ALL_USERS
    SLACK_APP_TOKEN SLACK_BOT_TOKEN SLACK_HOME_CHANNEL SLACK_HOME_CHANNEL_NAME SMS_ALLOWED_USERS
    SMS_HOME_CHANNEL STEPFUN_API_KEY STEPFUN_BASE_URL SUDO_PASSWORD SUPERMEMORY_API_KEY
    TAVILY_API_KEY TEAMS_ALLOWED_USERS TEAMS_ALLOW_ALL_USERS TEAMS_CLIENT_ID TEAMS_CLIENT_SECRET
    TEAMS_HOME_CHANNEL TEAMS_HOME_CHANNEL_NAME TEAMS_PORT TEAMS_TENANT_ID TELEGRAM_ALLOWED_USERS
    TELEGRAM_ALLOW_ALL_USERS TELEGRAM_BOT_TOKEN TELEGRAM_HOME_CHANNEL TELEGRAM_HOME_CHANNEL_NAME
    TELEGRAM_PROXY TOGETHER_API_KEY TOKENHUB_API_KEY TOKENHUB_BASE_URL TOOL_GATEWAY_DOMAIN
    TOOL_GATEWAY_SCHEME TOOL_GATEWAY_USER_TOKEN TWILIO_ACCOUNT_SID TWILIO_AUTH_TOKEN
    TWILIO_PHONE_NUMBER UPSTAGE_API_KEY UPSTAGE_BASE_URL VERTEX_CREDENTIALS_PATH
    VOICE_TOOLS_OPENAI_KEY WEBHOOK_ENABLED WEBHOOK_PORT WEBHOOK_SECRET WECOM_ALLOWED_USERS
    WECOM_BOT_ID WECOM_CALLBACK_AGENT_ID WECOM_CALLBACK_CORP_ID WECOM_CALLBACK_CORP_SECRET
    WECOM_CALLBACK_ENCODING_AES_KEY WECOM_CALLBACK_TOKEN WECOM_HOME_CHANNEL WECOM_SECRET
    WECOM_WEBSOCKET_URL WHATSAPP_ALLOWED_USERS WHATSAPP_ALLOW_ALL_USERS WHATSAPP_ENABLED
    WHATSAPP_HOME_CHANNEL WHATSAPP_HOME_CHANNEL_NAME WHATSAPP_MODE XAI_API_KEY XAI_BASE_URL
    XIAOMI_API_KEY XIAOMI_BASE_URL ZAI_API_KEY Z_AI_API_KEY`,
};
