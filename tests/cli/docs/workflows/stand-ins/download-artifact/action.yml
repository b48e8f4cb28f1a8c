name: Stand-in for actions/download-artifact
description: Copies artifacts from $SERVICES/artifacts into one folder.
inputs:
  name: { description: The name of one artifact }
  pattern: { description: A pattern for the names of several }
  path: { description: The folder to copy into }
  merge-multiple: { description: Must be true with a pattern, default: "false" }
  run-id: { description: Not used }
  github-token: { description: Not used }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        PATTERN: ${{ inputs.pattern }}
        FOLDER: ${{ inputs.path }}
        MERGE: ${{ inputs.merge-multiple }}
      run: |
        [[ -n $NAME || $MERGE == true ]]
        shopt -s nullglob
        for artifact in "$SERVICES"/artifacts/${NAME:-$PATTERN}; do cp -R "$artifact/." "$FOLDER"; done
