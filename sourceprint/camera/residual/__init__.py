"""Reading the noise of a picture."""
