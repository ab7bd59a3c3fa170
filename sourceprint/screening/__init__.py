"""Putting one question to thousands of files, on this machine's cores or on a Dask cluster."""
