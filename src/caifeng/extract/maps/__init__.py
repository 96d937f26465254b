"""Maps: the layers of geospatial services, and the files that collections list."""
