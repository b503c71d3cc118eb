name: {{name}}
version: {{version}}
description: {{description}}
author: {{author}}
license: {{license}}
{{#hermes}}
hermes_requires: {{hermes}}
{{/hermes}}
{{#hasVariables}}
env_requires:
{{#variables}}
  - name: {{name}}
{{#description}}
    description: {{description}}
{{/description}}
    required: {{required}}
{{#default}}
    default: {{default}}
{{/default}}
{{/variables}}
{{/hasVariables}}
