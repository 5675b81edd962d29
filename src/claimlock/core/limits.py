"""Limits on input, set well above real use. Past them Claimlock refuses at once."""

MIB = 2**20

MANUSCRIPT_BYTES = 20 * MIB  # one text file of a paper, or a bibliography
PACKED_MANUSCRIPT_BYTES = 500 * MIB  # a Word file, PDF or zip, pictures included
TABLE_BYTES = 4096 * MIB  # CSV, TSV and Parquet, which are streamed
DOCUMENT_BYTES = 256 * MIB  # JSON, YAML, TOML, logs and workbooks, which are held whole
NESTING_DEPTH = 200
INCLUDE_DEPTH = 32
MACRO_DEPTH = 64
MACRO_EXPANSION_CHARACTERS = 20_000_000
ARCHIVE_BYTES = 2048 * MIB  # unpacked
ARCHIVE_FILES = 20_000
EVIDENCE_FILES = 50_000
