# The template that a project's .gitlab-ci.yml includes from a release of mutjury. The project adds its image and its
# set-up commands to the job .mutjury.

# These rules move the project's other jobs into the merge request's pipeline. Without them, those jobs would run in a
# branch pipeline, which GitLab ignores for the merge once a merge request pipeline exists.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_OPEN_MERGE_REQUESTS && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
      when: never
    - when: always
      variables:
        MUTJURY_HAS_MERGE_REQUEST_PIPELINES: "true"

.mutjury:
  variables:
    # packaging/release replaces this placeholder with the release's own address.
    MUTJURY_RELEASE: https://release.invalid
  script:
    - mutjury_scripts=$(mktemp -d)
    - curl --fail --silent --show-error --location --retry 3 --output "$mutjury_scripts/all.tar.gz"
      "$MUTJURY_RELEASE/mutjury-scripts.tar.gz"
    - tar -xzf "$mutjury_scripts/all.tar.gz" -C "$mutjury_scripts"
    - bash "$mutjury_scripts/gitlab/job"
  # A push waits for a full run, so that its record starts from that run's.
  resource_group: mutjury-$CI_COMMIT_REF_SLUG
  cache:
    key: mutjury
    paths: [.mutjury-builds]
    when: always
  artifacts:
    when: always
    paths: [mutjury-output]
    reports:
      codequality: mutjury-output/quality.json

mutjury:
  extends: .mutjury
  rules:
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    # A project with its own workflow rules may have no merge request pipelines. The pipeline of a push then decides the
    # merge, even if the request was opened after that push.
    - if: $CI_COMMIT_BRANCH && $MUTJURY_HAS_MERGE_REQUEST_PIPELINES != "true"

mutjury-record-all:
  extends: .mutjury
  variables:
    MUTJURY_RECORD_ALL: "true"
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: manual
      allow_failure: true
