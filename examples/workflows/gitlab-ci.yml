# These rules move your other jobs into the merge request's pipeline. Without them, those jobs would run in a branch
# pipeline, which GitLab ignores for the merge once a merge request pipeline exists.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

.mutjury:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  variables:
    # Replace this with the URL of your copy of the mutjury wheel.
    MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl
    PIPX_BIN_DIR: /usr/local/bin
  before_script:
    - apt-get update && apt-get install --yes pipx
    - pipx install "$MUTJURY_WHEEL"

.mutjury-engine:
  extends: .mutjury
  # An engine job may fail, because mutation-verdict notices a broken engine and fails the pipeline itself.
  allow_failure: true
  artifacts:
    when: always
    paths: [mutjury-collected]

stryker:
  extends: .mutjury-engine
  image: node:22
  script:
    - npm ci --prefix web
    - mutjury check --lane merge-request --engine stryker --collect mutjury-collected

cargo-mutants:
  extends: .mutjury-engine
  image: rust:1
  script:
    - cargo install --locked cargo-mutants
    - mutjury check --lane merge-request --engine cargo-mutants --collect mutjury-collected

mutmut:
  extends: .mutjury-engine
  image: python:3.12
  script:
    - pip install mutmut pytest
    - mutjury check --lane merge-request --engine mutmut --collect mutjury-collected

mutation-verdict:
  extends: .mutjury
  image: python:3.12
  needs: [stryker, cargo-mutants, mutmut]
  script:
    - mutjury report mutjury-collected --lane merge-request --out json=result.json --out gitlab=quality.json
  # after_script runs even if the verdict fails, and cannot change the job's outcome.
  # Posting the comment needs the CI variable GITLAB_TOKEN.
  after_script:
    - mutjury publish comment result.json
  artifacts:
    when: always
    reports:
      codequality: quality.json
