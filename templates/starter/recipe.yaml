# yaml-language-server: $schema={{schema}}
name: {{name}}
version: 0.1.0
description: {{description}}
# The licence of the SOUL and skills that you wrote, as an SPDX id.
license: {{license}}
authors: {{authors}}
{{#fromProfile}}
# A build without pack.private.yaml fails. In CI, set PACK_PRIVATE_FILE to the path of a copy.
private: required
{{/fromProfile}}
