"""From times and traces to answers: closed forms, ratios, statistics, bounds and energy."""
