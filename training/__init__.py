"""Training scripts. Each ends by publishing an archive."""
