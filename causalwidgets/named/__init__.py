"""Named effects. Each is only an expansion into a `Query`."""
