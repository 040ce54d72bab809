"""The views of the inputs on their way through the scaling."""
