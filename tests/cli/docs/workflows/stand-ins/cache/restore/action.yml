name: Stand-in for actions/cache/restore
description: Copies a folder from $SERVICES/cache.
inputs:
  path: { description: The folder to restore }
  key: { description: The entry's name }
  restore-keys: { description: The start of the name of an entry that also serves }
outputs:
  cache-hit:
    description: Whether an entry had exactly the key
    value: ${{ steps.restore.outputs.hit }}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
        PREFIX: ${{ inputs.restore-keys }}
      run: |
        cd "$SERVICES/cache"
        for entry in "$KEY" "${PREFIX:-$KEY}"*; do
          if [[ -d $entry ]]; then
            mkdir -p "$FOLDER"
            cp -a "$entry/." "$FOLDER"
            if [[ $entry == "$KEY" ]]; then echo hit=true >>"$GITHUB_OUTPUT"; fi
            break
          fi
        done
