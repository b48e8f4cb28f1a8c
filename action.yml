name: mutjury
description: Tries the mutants of the code that a pull request changed, and gives one verdict.
branding: { icon: check-circle, color: green }

inputs:
  args:
    description: More options for every run, such as `--threshold 90`. They are split at white space.
  check-args:
    description: More options for judging a change, such as `--config-from-base`. Runs that record do not get them.
  lane:
    description: The name of this check, if the project has several.
    default: default
  review:
    description: If `false`, the Action posts no comments on the lines of a pull request.
    default: "true"
  working-directory:
    description: The folder in which to run mutjury.
    default: .
  install-only:
    description: If `true`, the Action only puts mutjury on the PATH.
    default: "false"
  cache:
    description: Whether to use the runner's cache, `true` or `false`. The default is `true`, except on Gitea.
  download-from:
    description: The URL of the repository with mutjury's releases. The default is the Action's, except on Gitea.
  token:
    description: The token with which to fetch, post and push records.
    default: ${{ github.token }}

outputs:
  result:
    description: The path of the JSON result. It is empty if there is no result.
    value: ${{ steps.judge.outputs.result }}
  page:
    description: The path of the HTML page. It is empty if there is no result.
    value: ${{ steps.judge.outputs.page }}

runs:
  using: composite
  steps:
    # This step must come before any `uses`, after which `github.action_repository` can name that other action.
    - id: plan
      name: Decide what to do
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        DOWNLOAD_FROM: ${{ inputs.download-from }}
        INSTALL_ONLY: ${{ inputs.install-only }}
        MUTJURY_LANE: ${{ inputs.lane }}
        MUTJURY_REVIEW: ${{ inputs.review }}
        USE_CACHE: ${{ inputs.cache }}
      run: bash "$GITHUB_ACTION_PATH/action/github/plan"

    - id: download
      name: Download mutjury
      shell: bash
      env:
        BIN: ${{ steps.plan.outputs.bin }}
        RELEASE: ${{ steps.plan.outputs.release }}
        SOURCE_ID: ${{ steps.plan.outputs.source-id }}
      run: bash "$GITHUB_ACTION_PATH/action/github/download"

    - id: restore-program
      name: Restore mutjury from the cache
      if: steps.download.outputs.needs-build == 'true' && steps.plan.outputs.may-restore-cache == 'true'
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.bin }}
        key: ${{ steps.plan.outputs.program-key }}

    - id: build
      name: Build mutjury
      if: steps.download.outputs.needs-build == 'true' && steps.restore-program.outputs.cache-hit != 'true'
      shell: bash
      env:
        BIN: ${{ steps.plan.outputs.bin }}
      run: bash "$GITHUB_ACTION_PATH/action/github/build"

    # The program is saved before the project's tests run, so that they cannot change what is saved.
    - name: Save mutjury in the cache
      if: steps.build.outcome == 'success' && steps.plan.outputs.may-save-cache == 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.bin }}
        key: ${{ steps.plan.outputs.program-key }}

    - id: restore-builds
      name: Restore the warm builds
      if: steps.plan.outputs.mode != 'install' && steps.plan.outputs.may-restore-cache == 'true'
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.builds }}
        key: ${{ steps.plan.outputs.builds-key }}
        restore-keys: ${{ steps.plan.outputs.builds-key-prefix }}

    # The exit code of this step is the Action's. No later step can fail. The project's tests inherit this step's
    # variables, so each has a name that no project uses.
    - id: judge
      name: Run mutjury
      if: steps.plan.outputs.mode != 'install'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MUTJURY_ARGS: ${{ inputs.args }}
        MUTJURY_CHECK_ARGS: ${{ inputs.check-args }}
        MUTJURY_LANE: ${{ inputs.lane }}
        MUTJURY_MODE: ${{ steps.plan.outputs.mode }}
        MUTJURY_OUTPUT_NAME: ${{ steps.plan.outputs.name }}
        MUTJURY_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/github/judge"

    - name: Post the comment and the review
      if: ${{ !cancelled() && steps.judge.outputs.result && github.event.pull_request.number }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MUTJURY_REVIEW: ${{ inputs.review }}
        MUTJURY_TOKEN: ${{ inputs.token }}
        RESULT: ${{ steps.judge.outputs.result }}
      run: bash "$GITHUB_ACTION_PATH/action/publish" "$RESULT"

    - name: Push the record
      if: ${{ !cancelled() && steps.judge.outputs.result && steps.plan.outputs.mode != 'check' }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MUTJURY_LANE: ${{ inputs.lane }}
        MUTJURY_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/push" "$GITHUB_SERVER_URL"

    - id: page
      name: Upload the page
      if: ${{ !cancelled() && steps.judge.outputs.page && steps.plan.outputs.can-upload == 'true' }}
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.plan.outputs.name }}.html
        path: ${{ steps.judge.outputs.page }}
        # A browser can open a file that is not in an archive.
        archive: false
        overwrite: true

    - name: Link to the page from the summary
      if: ${{ !cancelled() && steps.page.outputs.artifact-url }}
      continue-on-error: true
      shell: bash
      env:
        URL: ${{ steps.page.outputs.artifact-url }}
      run: printf '\n[See every mutant in its source](%s)\n' "$URL" >>"$GITHUB_STEP_SUMMARY"

    - name: Upload a fork's result, for a workflow whose token can comment
      if: >-
        ${{ !cancelled() && steps.judge.outputs.result && steps.plan.outputs.can-upload == 'true' &&
        github.event.pull_request.number && github.event.pull_request.head.repo.full_name != github.repository }}
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.plan.outputs.name }}-result
        path: ${{ steps.judge.outputs.result }}
        overwrite: true

    - name: Save the warm builds
      if: >-
        ${{ !cancelled() && steps.judge.outputs.has-builds == 'true' && steps.plan.outputs.may-save-cache == 'true' &&
        steps.restore-builds.outputs.cache-hit != 'true' }}
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.builds }}
        key: ${{ steps.plan.outputs.builds-key }}
