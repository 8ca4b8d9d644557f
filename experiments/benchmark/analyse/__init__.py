"""From saved rows to tables and sentences. Nothing here reads a clock or starts a worker."""
