name: Stand-in for actions/checkout
description: Fetches the event's commit with the job's token, and leaves that token in the checkout unless told not to.
inputs:
  path: { description: The folder to check out into, default: . }
  persist-credentials: { description: Whether to leave the token, default: "true" }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        PERSIST: ${{ inputs.persist-credentials }}
        TOKEN: ${{ github.token }}
      run: |
        git init --quiet "$FOLDER"
        cd "$FOLDER"
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        header=http.$GITHUB_SERVER_URL/.extraheader
        git config "$header" "AUTHORIZATION: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64)"
        git fetch --quiet --depth 1 origin "$GITHUB_REF"
        case $GITHUB_REF in
          refs/heads/*) git switch --quiet "${GITHUB_REF#refs/heads/}" ;;
          *) git switch --quiet --detach FETCH_HEAD ;;
        esac
        if [[ $PERSIST == false ]]; then git config --unset "$header"; fi
