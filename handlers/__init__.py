"""TorchServe handlers: a request in, one library call, a result out."""
