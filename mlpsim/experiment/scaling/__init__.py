"""Takes the scaling of the inputs apart into steps that can be watched."""
