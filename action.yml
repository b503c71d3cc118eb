name: pack
description: Checks an agent pack for Hermes Agent, or a workspace of packs, and signs and publishes those that changed.
inputs:
  pack:
    description: The pack's name under packs/, or its folder. By default the repository's own pack, or else all under packs/.
    default: .
  publish-to:
    description: The git URL to publish to, in which {name} stands for the pack's name. Without one, nothing is published.
    default: ""
  previous:
    description: The git URL, archive or folder that holds the previous release. By default the value of publish-to.
    default: ""
  branch:
    description: The branch to publish on. By default the one that holds the pack, or else the remote's default.
    default: ""
  token:
    description: A token that may read, and push to, the repositories on this GitHub server that hold the releases.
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
  artifact:
    description: A name under which to upload the archives, checksums, signatures and changeNotes. Without one, nothing is uploaded.
    default: ""
outputs:
  published:
    description: Whether this run published a new release, as true or false.
    value: ${{ steps.pack.outputs.published }}
  packs:
    description: A JSON list with an entry for each pack, whose keys are the outputs from name to commit.
    value: ${{ steps.pack.outputs.packs }}
  folder:
    description: The folder that holds what was built.
    value: ${{ steps.pack.outputs.folder }}
  name:
    description: The pack's name. This output and those below are set only if there is one pack.
    value: ${{ steps.pack.outputs.name }}
  version:
    description: The pack's version.
    value: ${{ steps.pack.outputs.version }}
  status:
    description: One of published, unchanged, withdrawn, new, changed, built and failed.
    value: ${{ steps.pack.outputs.status }}
  archive:
    description: The path of the archive.
    value: ${{ steps.pack.outputs.archive }}
  sha256:
    description: The archive's checksum.
    value: ${{ steps.pack.outputs.sha256 }}
  remote:
    description: The repository that has the release, without any login or token.
    value: ${{ steps.pack.outputs.remote }}
  branch:
    description: The release's branch. A prerelease may have none.
    value: ${{ steps.pack.outputs.branch }}
  tag:
    description: The release's tag.
    value: ${{ steps.pack.outputs.tag }}
  commit:
    description: The release's commit.
    value: ${{ steps.pack.outputs.commit }}
runs:
  using: composite
  steps:
    # Without LFS and submodules, the checkout would have pointers and empty folders in place of files.
    - uses: actions/checkout@v6
      with:
        lfs: true
        submodules: recursive
        persist-credentials: false
    - uses: actions/setup-node@v6
      with:
        node-version: 22
        package-manager-cache: false
    - name: Build the tool from the action's own source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/prepare.mjs
    - name: Run pack
      id: pack
      shell: bash
      env:
        PACK: ${{ inputs.pack }}
        PUBLISH_TO: ${{ inputs.publish-to }}
        PREVIOUS: ${{ inputs.previous }}
        BRANCH: ${{ inputs.branch }}
        TOKEN: ${{ inputs.token }}
        PRIVATE_LIST: ${{ inputs.private-list }}
        SIGNING_KEY: ${{ inputs.signing-key }}
        STRICT: ${{ inputs.strict }}
      run: |
        tool=$GITHUB_ACTION_PATH
        node "$tool/node_modules/tsx/dist/cli.mjs" --tsconfig "$tool/tsconfig.json" "$tool/scripts/action/run.ts"
    - if: inputs.artifact != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.pack.outputs.folder }}
        if-no-files-found: error
