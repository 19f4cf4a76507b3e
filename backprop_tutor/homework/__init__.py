"""Setting work and handing it back: worksheets, feedback and a whole class."""
