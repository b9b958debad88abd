"""The site's own tables, in schema `app`."""
