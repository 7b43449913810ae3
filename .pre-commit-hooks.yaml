- id: palace-review
  name: palace review
  description: Fail if this branch broke a learning, or something that a document names.
  entry: palace review --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]

- id: palace-docs
  name: palace verify --docs
  description: Fail if any document names code that has gone or moved. Add --fix to rewrite the moves.
  entry: palace verify --docs
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]

- id: palace-learnings
  name: palace verify --learnings
  description: Fail if any shared learning has drifted or lost its code.
  entry: palace verify --learnings
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
