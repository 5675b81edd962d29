"""One file for each rule, named for the defect that it finds."""
