"""Reading a site from its address: what to fetch, how politely, and what each page yields."""
