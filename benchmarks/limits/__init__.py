"""Every stated limit, just inside and far past, under a cap on memory and time."""
