# yaml-language-server: $schema={{schema}}
name: {{name}}
version: 0.1.0
description: {{description}}
# The terms on which others get your own SOUL and skills, as an SPDX id.
license: {{license}}
authors: {{authors}}
{{#fromProfile}}
# A build without pack.private.yaml fails. In CI, name a copy of it in PACK_PRIVATE_FILE.
private: required
{{/fromProfile}}
