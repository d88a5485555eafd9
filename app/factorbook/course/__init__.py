"""Students, their attempts and their classes.

Only `database`, `store` and `migrations` load SQLAlchemy, so the rest is cheap to import. What
`clerk` and `jobs` import does not load the book either, so that their processes start quickly.
"""
