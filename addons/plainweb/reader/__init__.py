"""The reader: Markdown as a page for a person. It runs in the workers, and knows no web framework."""
