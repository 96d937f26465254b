"""Selection, templates, and Word, HTML and Markdown output."""
