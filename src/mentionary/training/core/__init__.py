"""What all training shares: the loop, checkpoints, encoders, losses and export."""
