"""The number tracer and the rules: values in, findings out."""
