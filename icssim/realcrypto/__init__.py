"""Real keys: the `contract` and its `parties`, which `live` and `validate` run through a task graph."""
