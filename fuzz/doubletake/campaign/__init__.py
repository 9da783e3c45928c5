"""Runs a campaign: many cases, from the first build to the reports.

`driver` builds the game and begins or resumes the campaign, as `settings` asks. It then runs
`loop`, which repeats these steps:

  1. `cases` deals the next batches, and `workers` or Dask's `cluster` play them.
  2. `ledger` sorts each batch's failures into distinct bugs, and has workers diagnose new ones.
  3. The batch is committed to the database, in the order of its cases.

That order is why a result does not depend on --jobs, Dask or --resume. `about` records what was
tested, `bundle` packs the game for other machines, and `progress` shows how far the run has got.
`inheritance` starts the campaign from a corpus, and leaves one for the next.
`islands` passes the search's corpus from case to case, and `reached` sums up what was reached.
"""
