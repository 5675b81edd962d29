"""Makes tables, figures and PDFs."""
