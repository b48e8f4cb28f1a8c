# Without this, your other jobs would run in a branch pipeline, which no longer decides a merge.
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
    # Replace this with the address of your copy of the wheel.
    MUTJURY_WHEEL: https://example.com/mutjury-0.1.0-py3-none-manylinux_2_34_x86_64.whl
    PIPX_BIN_DIR: /usr/local/bin
  before_script:
    - apt-get update && apt-get install --yes pipx
    - pipx install "$MUTJURY_WHEEL"

.mutjury-engine:
  extends: .mutjury
  # The verdict decides. It notices an engine that broke.
  allow_failure: true
  artifacts:
    when: always
    paths: [mutjury-pieces]

stryker:
  extends: .mutjury-engine
  image: node:22
  script:
    - npm ci --prefix web
    - mutjury run --lane merge-request --engine stryker --collect mutjury-pieces

cargo-mutants:
  extends: .mutjury-engine
  image: rust:1
  script:
    - cargo install --locked cargo-mutants
    - mutjury run --lane merge-request --engine cargo-mutants --collect mutjury-pieces

mutmut:
  extends: .mutjury-engine
  image: python:3.12
  script:
    - pip install mutmut pytest
    - mutjury run --lane merge-request --engine mutmut --collect mutjury-pieces

mutation-verdict:
  extends: .mutjury
  image: python:3.12
  needs: [stryker, cargo-mutants, mutmut]
  script:
    - mutjury report mutjury-pieces --lane merge-request --out json=result.json --out gitlab=quality.json
  # It runs after a red verdict too, and cannot alter the job's outcome. It needs the CI variable GITLAB_TOKEN.
  after_script:
    - mutjury publish comment result.json
  artifacts:
    when: always
    reports:
      codequality: quality.json
