"""The database, and the services that change and query it."""
