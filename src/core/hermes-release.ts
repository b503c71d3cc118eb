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
};
