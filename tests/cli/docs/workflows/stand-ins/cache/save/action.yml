name: Stand-in for actions/cache/save
description: Copies a folder to $SERVICES/cache.
inputs:
  path: { description: The folder to save }
  key: { description: The entry's name }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: cd "$SERVICES/cache" && cp -a "$FOLDER" "$KEY"
