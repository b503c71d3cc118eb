# Beyond the default contract, this one has aliases and makes every exit condition name its signal.

ROUTE_ALIASES:
  route_prefix: /steward
  canonical_name_precedence: true
  cli_boundary: These words are typed in chat.
  primary_aliases:
    - { alias: inbox, capability: triage }
    - { alias: ship, capability: release }

ENTRY_REQUIREMENTS:
  default_required_fields: [id, description]
  groups:
    EXIT_CONDITIONS: { required_fields: [id, description, exit_signal] }
  deprecation:
    { marker_field: deprecated, marker_value: true, replacement_field: replaced_by, replacement_target_field: id }

PRIMITIVE_REFERENCE_FIELDS:
  protocol_values_authority: protocol.yaml
  fields:
    severity: { protocol_groups: [SEVERITY_FINDING] }
    exit_signal: { protocol_groups: [EXIT_SIGNALS] }
    phase: { protocol_groups: [PHASES] }

FIELD_RULES:
  TRIGGERS:
    priority: { required: true, allowed_values: [high, medium, low] }

ENTRY_SCHEMA:
  fields:
    id: { type: string, required: true }
    description: { type: string, required: true }
    deprecated: { type: boolean }

DIRECTORY_REQUIREMENTS:
  instruction_file: { path: instructions.md, type: file, required: true }
  schemas_directory: { path: schemas }
  schema_files: { glob: "*.yaml", minimum_count: 1 }

REQUIRED_GROUPS: [TRIGGERS, ARTIFACTS, VALIDATION, EXIT_CONDITIONS]
GROUP_PREFIXES: { TRIGGERS: T, ARTIFACTS: A, VALIDATION: V, EXIT_CONDITIONS: E }

# The contract obeys its own rules.
TRIGGERS:
  1: { id: T1, priority: high, description: Someone edits a capability of this pack. }
ARTIFACTS:
  1: { id: A1, description: The triage and release folders. }
VALIDATION:
  1: { id: V1, description: Both folders obey the rules above. }
EXIT_CONDITIONS:
  1: { id: E1, description: They do., exit_signal: complete }
