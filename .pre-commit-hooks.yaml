- id: recipe-check
  name: recipe check
  description: Compile the recipes that changed. Passes over lock files and other tools' YAML.
  entry: python -P -m runner.cli.hook
  language: python
  files: \.ya?ml$
  exclude: \.lock\.ya?ml$
  require_serial: true
