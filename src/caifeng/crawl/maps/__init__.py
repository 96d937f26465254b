"""Maps: those that index pages list, and the layers of services.

Each file and each service has one entry in the frontier, which holds its records however many pages lead to it.
"""
