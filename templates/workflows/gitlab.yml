{% match self -%}
{% when GitlabPart::IncludeEntry { indent, url, is_placeholder } -%}
{% if is_placeholder -%}
{{ indent }}# Replace this placeholder with the address of mutjury's release.
{% endif -%}
{{ indent }}- remote: {{ url }}
{% when GitlabPart::Job { stage, image, commands } -%}
.mutjury:
  {%- if let Some(stage) = stage %}
  stage: {{ self::scalar(stage) }}
  {%- endif %}
  image: {{ image }}
  before_script:{% if commands.is_empty() %} []{% endif %}
  {%- for command in commands %}
    - {{ self::scalar(command) }}
  {%- endfor %}
{% endmatch %}
