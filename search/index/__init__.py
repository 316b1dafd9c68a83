"""Documents, passages and counts in LanceDB: one writer, and readers that each see one published state."""
