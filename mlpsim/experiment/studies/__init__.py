"""Many runs at once: sweeps, repeats and cross-validation. They keep scores, not networks."""
