"""Files in and out: pictures, pages, and what a file says of itself."""
