"""What people type or save: YAML, numbers and tables of data."""
