"""Model and project files. docs/files.md describes the format."""
