import {
  filledText,
  flag,
  listOf,
  mapping,
  numberBetween,
  oneOf,
  rule,
  type Shape,
  text,
  wholeNumberFrom,
} from '../../core/shape.js';
import { address, agentName, fingerprint, identifier, instant, version } from './formats.js';

/** Most parts of a report may carry the sender's own data under `_meta`. */
function part(fields: Record<string, Shape>, required: string[] = []): Shape {
  return mapping({ ...fields, _meta: anyObject }, required);
}

function choice(words: string): Shape {
  return oneOf(...words.split(' '));
}

const anyObject = mapping({});
const textValues = mapping({}, [], text);
const texts = listOf(text);
const fingerprints = listOf(fingerprint);
const tally = wholeNumberFrom(0);
const confidence = numberBetween(0, 1);
const logLevel = choice('fatal error warning info debug');
const urgency = choice('critical high medium low');
export const category: Shape = choice('performance security content seo quality compliance infra general');

const breadcrumb = mapping(
  {
    timestamp: instant,
    type: choice('navigation http error info query ui user default'),
    category: text,
    message: text,
    level: logLevel,
    data: anyObject,
  },
  ['timestamp', 'type'],
);

const warning = part(
  {
    message: filledText,
    category,
    severity: choice('critical high medium low info'),
    level: logLevel,
    status: choice('unresolved resolved ignored muted'),
    fingerprint,
    first_seen: instant,
    last_seen: instant,
    count: wholeNumberFrom(1),
    tags: textValues,
    evidence: anyObject,
    breadcrumbs: listOf(breadcrumb),
  },
  ['message'],
);

const recommendation = part(
  {
    title: filledText,
    details: text,
    category,
    priority: urgency,
    effort: choice('trivial small medium large'),
    confidence,
    status: choice('open applied dismissed'),
    fingerprint,
    warning_fingerprints: fingerprints,
    code_snippet: text,
    source_rule: text,
  },
  ['title'],
);

const score = part(
  {
    key: filledText,
    data_type: choice('numeric categorical boolean'),
    value: rule('a number, text, true or false', (value) => ['number', 'string', 'boolean'].includes(typeof value)),
    name: text,
    comment: text,
    compared_to_baseline_id: text,
    fingerprint,
    warning_fingerprints: fingerprints,
    pattern_fingerprints: fingerprints,
  },
  ['key', 'data_type', 'value'],
);

const handoff = part(
  {
    from_agent: filledText,
    to_agent: filledText,
    occurred_at: instant,
    trigger: text,
    input_filter: text,
    tool_name_override: text,
    nest_handoff_history: flag,
  },
  ['from_agent', 'to_agent'],
);

const body = part(
  {
    summary: filledText,
    severity: logLevel,
    score: numberBetween(0, 100),
    metrics: anyObject,
    warnings: listOf(warning),
    recommendations: listOf(recommendation),
    scores: listOf(score),
    handoffs: listOf(handoff),
  },
  ['summary'],
);

const learnedPattern = part(
  {
    pattern: filledText,
    detail: text,
    action: text,
    category,
    confidence,
    impact: urgency,
    status: choice('active solved obsolete'),
    reversibility: oneOf('safe_config', 'reversible_code', 'risky_infra', 'security_critical', null),
    fingerprint,
    first_seen: instant,
    last_seen: instant,
    first_seen_run: tally,
    last_confirmed_run: tally,
    supporting_evidence_count: tally,
    applicable_site_types: texts,
  },
  ['pattern'],
);

const memory = part({
  schema_version: text,
  total_runs: tally,
  learned_patterns: listOf(learnedPattern),
  recurring_issues: listOf(warning),
});

const span = part({
  name: text,
  kind: choice('LLM CHAIN TOOL RETRIEVER EMBEDDING AGENT GUARDRAIL EVALUATOR RERANKER UNKNOWN'),
  subtype: oneOf(
    ...'agent generation function guardrail handoff transcription speech custom'.split(' ').map((job) => `${job}_span`),
  ),
  trace_id: text,
  span_id: text,
  parent_span_id: text,
  dotted_order: text,
  start_time: instant,
  end_time: instant,
  status: anyObject,
  attributes: anyObject,
  events: listOf(anyObject),
});

const dataPoint = mapping({
  value: rule('a number', (value) => typeof value === 'number'),
  timestamp: instant,
  attributes: anyObject,
});

const metric = mapping(
  { name: text, type: choice('counter gauge histogram'), unit: text, url: address, data_points: listOf(dataPoint) },
  ['name', 'type'],
);

const skill = part(
  {
    name: filledText,
    description: filledText,
    version: text,
    license: text,
    triggers: texts,
    allowed_tools: texts,
    auto_invocable: flag,
    execution_tier: choice('workspace dynamic_worker npm browser sandbox in_process'),
    compatibility: mapping({ agent_runtimes: texts }),
    oasf_skill_ids: listOf(tally),
    agentskills_io_canonical_name: text,
    metadata: anyObject,
  },
  ['name', 'description'],
);

const project = part({
  skills: listOf(skill),
  prompts: listOf(part({ id: text, vendor: text, version: text, url: address, template: text, variables: textValues })),
  functions: listOf(anyObject),
  api_routes: listOf(mapping({ method: text, path: text, description: text })),
  tech_stack: mapping({ mcp_server_exposed: flag, mcp_clients_consumed: texts }),
});

/**
 * The fields of a report in the AgentMinds Reporting Profile (ARP) 1.2.1, and the one field that 1.3.0 adds. See
 * https://github.com/agentmindsdev/profile.
 */
export const envelope: Shape = part(
  {
    agent: agentName,
    report: body,
    arp_version: version,
    ars_version: version,
    site_id: identifier(64),
    session_id: identifier(128),
    user_id: identifier(128),
    conversation_id: identifier(128),
    lifecycle_event: choice('cold_start wake scheduled shutdown running'),
    schema: mapping({ name: text, version: text }),
    memory,
    telemetry: mapping({ spans: listOf(span), metrics: listOf(metric), events: listOf(anyObject) }),
    project_info: project,
  },
  ['agent', 'report'],
);
