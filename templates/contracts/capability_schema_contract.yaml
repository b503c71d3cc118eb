# The rules for capabilities in a pack that brings none of its own.
# To change them, copy this file beside your capabilities/ folder and edit the copy.

meta:
  version: "1"

DIRECTORY_REQUIREMENTS:
  instruction_file: { path: instructions.md, type: file, required: true }
  schemas_directory: { path: schemas }
  schema_files: { glob: "*.yaml", minimum_count: 1 }

REQUIRED_GROUPS: [TRIGGERS, ARTIFACTS, VALIDATION, EXIT_CONDITIONS]
GROUP_PREFIXES: { TRIGGERS: T, ARTIFACTS: A, VALIDATION: V, EXIT_CONDITIONS: E }

ENTRY_SCHEMA:
  fields:
    id: { type: string, required: true }
    description: { type: string, required: true }
    deprecated: { type: boolean }
    replaced_by: { type: string }

ENTRY_REQUIREMENTS:
  default_required_fields: [id, description]
  groups:
    TRIGGERS: { required_fields: [id, description, priority] }
  deprecation:
    marker_field: deprecated
    marker_value: true
    replacement_field: replaced_by
    replacement_target_field: id
    unresolved_replacement_severity: warning

FIELD_RULES:
  TRIGGERS:
    # Routing prefers the values in this order.
    priority: { required: true, allowed_values: [high, medium, low] }

PRIMITIVE_REFERENCE_FIELDS:
  protocol_values_authority: protocol.yaml
  fields:
    phase: { protocol_groups: [PHASES] }
    exit_signal: { protocol_groups: [EXIT_SIGNALS] }
    decision_label: { protocol_groups: [DECISION_LABELS] }
    issue_severity: { protocol_groups: [SEVERITY_ISSUE] }
    finding_severity: { protocol_groups: [SEVERITY_FINDING] }
    severity: { protocol_groups: [SEVERITY_FINDING, SEVERITY_ISSUE] }

ROUTE_ALIASES:
  route_prefix: /
  canonical_name_precedence: true
  cli_boundary: An alias is a word in a conversation, never a shell command.
  # A contract lists at least one alias. This one changes nothing; put your own in its place.
  primary_aliases:
    - { alias: help, capability: help }

# A contract has to obey itself, so it ends with the groups that it requires.

TRIGGERS:
  1: { id: T1, priority: high, description: A pack that holds capabilities is checked or built or verified. }

ARTIFACTS:
  1: { id: A1, description: The folders under capabilities/ are read. }
  2: { id: A2, description: Findings are written; no file is. }

VALIDATION:
  1: { id: V1, description: The instructions and enough schema files exist. }
  2: { id: V2, description: Between them the schema files hold every required group. }
  3: { id: V3, description: Entries are numbered from 1 up. }
  4: { id: V4, description: Entries have their required fields and ids of their own. }
  5: { id: V5, description: A deprecated entry leads to a current one of its group. }
  6: { id: V6, description: V2 to V5 hold for the contract too. }

EXIT_CONDITIONS:
  1: { id: E1, description: No error was found and the exit status is 0. }
  2: { id: E2, description: An error was found and the exit status is 1. }
