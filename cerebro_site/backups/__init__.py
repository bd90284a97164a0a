"""Backups of the whole database. docs/backups.md describes the file."""
