name: pack
description: Checks an agent pack for Hermes Agent, or builds, signs and publishes it.
inputs:
  pack:
    description: The pack's name under packs/, or its folder.
    default: .
  publish-to:
    description: The git URL to publish to. Without one, the pack is only checked.
    default: ""
  branch:
    description: The branch to publish on. By default the remote's own default.
    default: ""
  token:
    description: A token that may push to a repository on this GitHub server.
    default: ${{ github.token }}
  private-list:
    description: The text of pack.private.yaml, from a secret.
    default: ""
  signing-key:
    description: An SSH private key to sign the release with, from a secret.
    default: ""
  strict:
    description: Whether warnings block too.
    default: "false"
runs:
  using: composite
  steps:
    # Without these, pointers and empty folders would stand where files belong.
    - uses: actions/checkout@v4
      with:
        lfs: true
        submodules: recursive
        persist-credentials: false
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - name: Build the tool from the action's own source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci
    - name: Run pack
      shell: bash
      env:
        PACK: ${{ inputs.pack }}
        PUBLISH_TO: ${{ inputs.publish-to }}
        BRANCH: ${{ inputs.branch }}
        TOKEN: ${{ inputs.token }}
        PRIVATE_LIST: ${{ inputs.private-list }}
        SIGNING_KEY: ${{ inputs.signing-key }}
        STRICT: ${{ inputs.strict }}
      run: |
        pack() { node "$GITHUB_ACTION_PATH/dist/lib/cli/main.cjs" "$@" --format github; }
        work=$(mktemp -d)
        trap 'rm -rf "$work"' EXIT
        umask 077
        flags=(--out "$work/dist")
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        if [ -n "$PRIVATE_LIST" ]; then
          printf '%s\n' "$PRIVATE_LIST" > "$work/private.yaml"
          export PACK_PRIVATE_FILE="$work/private.yaml"
        fi
        if [ -n "$SIGNING_KEY" ]; then
          printf '%s\n' "$SIGNING_KEY" > "$work/key"
          flags+=(--sign "$work/key")
        fi
        pack build "$PACK" "${flags[@]}"
        if [ -z "$PUBLISH_TO" ]; then exit; fi

        # The token is offered to this GitHub server alone. The waivers are the author's own, built just above.
        export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader"
        GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
        export GIT_CONFIG_VALUE_0
        pack publish "$work"/dist/*.tgz --to "$PUBLISH_TO" --accept-waivers ${BRANCH:+--branch "$BRANCH"}
