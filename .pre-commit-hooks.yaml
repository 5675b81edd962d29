- id: claimlock
  name: claimlock check
  description: Check the paper's numbers, comparisons and references against its evidence
  entry: claimlock check
  language: python
  # A changed result file can make any sentence wrong, so the whole paper is checked each time.
  pass_filenames: false
  always_run: true
