"""From a task graph to nodes: pricing the tasks, ordering them, and the precedence form."""
