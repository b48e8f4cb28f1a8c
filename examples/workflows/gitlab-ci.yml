include:
  # Replace this placeholder with the address of mutjury's release.
  - remote: https://github.com/OWNER.invalid/mutjury/releases/download/v0.1.0/mutjury.gitlab-ci.yml

.mutjury:
  image: node:22
  before_script:
    - npm ci
