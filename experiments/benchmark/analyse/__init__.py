"""Turn a run's saved measurements into tables and sentences. Nothing is measured here."""
