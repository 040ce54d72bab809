"""What the plots of the activation functions show."""
