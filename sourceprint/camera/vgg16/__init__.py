"""The camera paper's method: VGG16 features of a few patches, and a small classifier."""
