"""From files as people type and save them to a checked Scenario."""
