"""Finding where on the sensor a picture lies."""
