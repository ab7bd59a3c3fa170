"""A sensor's pattern, how it can lie in a picture, and how well a picture agrees with it."""
