"""The database, and the services that change and query it. Call `database.open_store` before importing the rest."""
