name: Mutation tests

on:
  pull_request:
  {%- if !is_gitea %}
  merge_group:
  {%- endif %}
  push:
    branches: [{{ self::flow_scalar(branch) }}]
  workflow_dispatch: # Run this once on {{ branch }}, to make the first record.

concurrency:
  {%- raw %}
  group: mutjury-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
  {%- endraw %}

jobs:
  mutjury:
    runs-on: ubuntu-latest
    permissions: { contents: write, pull-requests: write }
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      {%- for (name, inputs) in actions %}
      {%- let with %}with: { {% for (key, value) in inputs %}{{ key }}: {{ self::flow_scalar(value) }}{% if !loop.last %},{% endif %} {% endfor %}}{% endlet %}
      {%- if inputs.is_empty() %}
      - uses: {{ name }}
      {%- else if is_compact %}
      - { uses: {{ name }}, {{ with }} }
      {%- else %}
      - uses: {{ name }}
        {{ with }}
      {%- endif %}
      {%- endfor %}
      {%- for command in commands %}
      - run: {{ self::command_scalar(command) }}
      {%- endfor %}
      - uses: {{ uses }}{% if address.is_placeholder() %} # Replace this placeholder with the Action's address.{% endif %}
      {%- if is_gitea && let Some(url) = address.repository_url() %}
        with: { download-from: "{{ url }}" }
      {%- endif %}
