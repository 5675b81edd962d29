"""Tasks, and who answers them."""
