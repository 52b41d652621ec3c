"""What people are told of results: the wording, the table's rows, and the report."""
