- id: tvmscript-check
  name: tvmscript check
  description: Builds tvmscript once, which needs the packages of tools/install-packages, and checks TVMScript.
  entry: tvmscript check --force-exclude
  language: python
  types_or: [python, jupyter, markdown]
  require_serial: true

- id: tvmscript-format
  name: tvmscript format
  description: Builds tvmscript once, which needs the packages of tools/install-packages, and formats TVMScript.
  entry: tvmscript format --force-exclude
  language: python
  types_or: [python, jupyter, markdown]
  require_serial: true

- id: tvmscript-check-installed
  name: tvmscript check
  description: Checks TVMScript with the tvmscript on the PATH.
  entry: tvmscript check --force-exclude
  language: system
  types_or: [python, jupyter, markdown]
  require_serial: true

- id: tvmscript-format-installed
  name: tvmscript format
  description: Formats TVMScript with the tvmscript on the PATH.
  entry: tvmscript format --force-exclude
  language: system
  types_or: [python, jupyter, markdown]
  require_serial: true
