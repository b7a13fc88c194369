- id: twinwatch
  name: twinwatch
  description: Warns of new copies and missed twins in what is staged
  entry: twinwatch check --staged
  language: python
  # It reads git's index itself, and compares with files that did not change.
  pass_filenames: false
  require_serial: true
  # pre-commit hides the output of a hook that passes, and this one passes unless it is given --fail-on.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
