name: Stand-in for actions/upload-artifact
description: Copies a file or a folder to $SERVICES/artifacts, without hidden files unless told otherwise.
inputs:
  name: { description: The artifact's name }
  path: { description: The file or the folder }
  include-hidden-files: { description: Whether to keep hidden files, default: "false" }
  archive: { description: Not used }
  overwrite: { description: Not used }
outputs:
  artifact-url:
    description: The artifact's address
    value: https://artifacts.invalid/${{ inputs.name }}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.path }}
        KEEP_HIDDEN: ${{ inputs.include-hidden-files }}
      run: |
        if [[ ! -e $SOURCE ]]; then exit; fi
        if [[ -d $SOURCE ]]; then SOURCE+=/.; fi
        artifact=$SERVICES/artifacts/$NAME
        rm -rf "$artifact"
        mkdir "$artifact"
        cp -R "$SOURCE" "$artifact"
        if [[ $KEEP_HIDDEN == false ]]; then find "$artifact" -mindepth 1 -name '.*' -prune -exec rm -r {} +; fi
