{% autoescape false -%}
# yaml-language-server: $schema=rocreport.schema.json
# Write each answer after its key, as whole sentences in quotes. A key left empty is left out of the report.
# `rocreport check` shows what is still open, and `rocreport build` writes the report.

# The title. Name a measure of accuracy in it (STARD 1).
title:

data:
{%- for key, value in data.items() %}
  {{ key }}: {{ format_yaml(value) }}
{%- endfor %}

reference:
{%- for key, value in reference.items() %}
  {{ key }}: {{ format_yaml(value) }}
{%- endfor %}
  # The target condition and the reference standard, as in "major depression" and "a structured interview".
  condition:
  name:
  # How was the reference standard carried out? (STARD 10b)
  procedure:
  # Why was it chosen? (STARD 11)
  rationale:
  # What counted as a positive diagnosis, and was that fixed beforehand? (STARD 12b)
  definition:
  # Did its assessors know the clinical picture or the index result? (STARD 13b)
  blinding:

tests:
{%- for test in tests %}
  - column: {{ format_yaml(test.column) }}
{%- for key in ("direction", "levels", "range", "missing", "inconclusive", "below_limit", "above_limit") if test.get(key) %}
    {{ key }}: {{ format_yaml(test[key]) }}
{%- endfor %}
    # The test's name in a sentence, and its unit.
    name:
    unit:{{ ' "%"' if test.get("unit") }}
    cutoffs:
{%- if test.cutoffs %}
      prespecified:
{%- for cutoff in test.cutoffs %}
        - value: {{ format_yaml(cutoff) }}
          # Why this cutoff? (STARD 12a)
          rationale:
{%- endfor %}
{%- else %}
      # Was a cutoff fixed before you saw the data, as in [10]? (STARD 12a)
      prespecified:
{%- endif %}
      # Write [youden] to search these data for the cutoff with the largest J.
      exploratory:
    # How was the test carried out? (STARD 10a)
    procedure:
    # Did its readers know the clinical picture or the reference result? (STARD 13a)
    blinding:
{%- endfor %}

design:
  # cohort, if people were recruited before their diagnosis was known; else case-control.
  type:{{ " " ~ design.type if design }}
  # prospective or retrospective? (STARD 5)
  timing:
  # consecutive, random or convenience? (STARD 9)
  sampling:

abstract:
  # The results are written for you. What were the aim, the setting and the conclusions? (STARD 2)
  objective:
  methods:
  conclusions:

# Why does the study matter, and what is the test for? Longer text can be a file, such as intro.md. (STARD 3)
introduction:
# What were the aims and hypotheses? (STARD 4)
objectives:

participants:
  # Who was eligible? (STARD 6)
  eligibility:
  # What brought them to notice? (STARD 7)
  identification:
  # Where and when were they recruited? (STARD 8)
  setting:
  dates:
  # Which columns describe them, as in [age, sex]? (STARD 20)
  characteristics:
  # How ill were the cases? (STARD 21a)
  severity:
  # What did the controls have instead? (STARD 21b)
  other_diagnoses:
  # How long was it between the two tests, and was anyone treated meanwhile? (STARD 22)
  interval:

# Who in the data file is to be left out, as in [{where: age < 18, reason: younger than 18 years}]? (STARD 19)
exclude:

flow:
  # How many were screened, and who of them is not in the data file, as in {no consent: 12}? (STARD 19)
  screened:
  excluded:

# Was accuracy meant to be compared between groups? (STARD 17)
variability:
{%- for name in analysis_templates %}
{%- set keys %}{% include name ignore missing %}{% endset %}
{%- if keys %}
{{ keys|trim }}
{%- endif %}
{%- endfor %}
# Did either test cause harm? (STARD 25)
adverse_events:

discussion:
  # What are the study's limitations? (STARD 26)
  limitations:
  # What follows for practice? (STARD 27)
  implications:

declarations:
  # Where is the study registered? (STARD 28)
  registration:
  # Where can the protocol be had? (STARD 29)
  protocol:
  # Who funded it, and what part did they play? (STARD 30)
  funding:
{% endautoescape %}
